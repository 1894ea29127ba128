"""`audit`: raises what a program can see, and writes what a second reader needs."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from tcsexam_fast._base import trees
from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.json import write_json
from tcsexam_fast._base.model_client import ModelClient
from tcsexam_fast._base.options import CheckOptions, RunOptions
from tcsexam_fast._base.progress import progress_bar
from tcsexam_fast._base.writing import callers_file
from tcsexam_fast._catalogue.find import find_task
from tcsexam_fast._catalogue.track import ExamContext, track_named
from tcsexam_fast._cluster import executor_for
from tcsexam_fast._host.sandbox import NoRoom, remove_tree
from tcsexam_fast._native import Cancellation
from tcsexam_fast._runs import damage
from tcsexam_fast._runs.entries import Flag
from tcsexam_fast._runs.notes import Relabelled
from tcsexam_fast._runs.place import Place
from tcsexam_fast._runs.store import Run, StoredGrading
from tcsexam_fast._solver.copying import copy_folder

from .adoption import trials_of
from .proposal import propose
from .review import Case, Review, read_review, require_exam

_CASE, _VERDICTS, _SECOND_CHECK = "case.json", "verdicts.json", "second-check.json"
_STATEMENT, _SUBMISSION, _TRAJECTORY = "statement.md", "submission", "trajectory"
_PARTS = (_CASE, _STATEMENT, _SECOND_CHECK, _VERDICTS, _SUBMISSION, _TRAJECTORY)


@dataclass(frozen=True, slots=True)
class Audit:
    review: Review
    folders: dict[str, Path]
    """By MODEL/TASK/ATTEMPT, for each attempt that has a flag."""
    faults: dict[str, tuple[str, ...]]
    """What could not be looked at, by MODEL/TASK/ATTEMPT."""


def audit(
    run: PathLike,
    *,
    out: PathLike | None = None,
    model: str | None = None,
    relabelled: int = 2,
    instances: PathLike | None = None,
    images: PathLike | None = None,
    upstream: PathLike | None = None,
    lean_project: PathLike | None = None,
    no_sandbox: bool = False,
    progress: bool = False,
    cancel: Cancellation | None = None,
) -> Audit:
    """Write a folder for each flagged attempt of an exam into `out`, by default RUN/audit.

    Each solver of a graph task is run on `relabelled` copies of instances. `model` proposes
    decisions. The four further folders are needed only where they have moved.
    """
    if not isinstance(relabelled, int) or relabelled < 0:
        raise InputError(f"relabelled must be a whole number of at least 0, not {relabelled!r}")
    client = None if model is None else ModelClient(model)
    running = RunOptions(instances=instances, images=images, no_sandbox=no_sandbox)
    with Run(run, "update") as opened, executor_for(running, cancel) as executor:
        plan, root = require_exam(opened), Path(out or opened.folder / "audit").absolute()
        executor.require_hidden("audit", root)
        checking = CheckOptions(
            upstream=upstream or plan.upstream,
            lean_project=lean_project or plan.lean_project,
            no_sandbox=no_sandbox,
        )
        context = ExamContext(executor, plan.suite, running, checking, Place(opened.folder))
        auditing = _Auditing(opened, context, root)
        gradings = [stored for stored in opened.gradings() if stored.summary]
        with progress_bar("audit", len(gradings), progress) as step:

            def inspect(stored: StoredGrading) -> None:
                auditing.raise_flags(stored, relabelled)
                step()

            executor.each(inspect, gradings, executor.num_cores)
        found, folders = read_review(opened), {}
        cases = {case.attempt: case for case in (*found.awaiting, *found.decided) if case.flags}
        with opened.scratch_copy(executor.new_folder("second-check")) as copy:
            for stored in (each for each in gradings if str(each.label) in cases):
                case = cases[str(stored.label)]
                folders[case.attempt] = auditing.write_folder(stored, case, copy)
                if client and case in found.awaiting:
                    auditing.add_proposal(stored, client, folders[case.attempt])
        return Audit(read_review(opened), folders, auditing.faults)


class _Auditing:
    """A step that fails is listed, and the others go on."""

    def __init__(self, run: Run, context: ExamContext, root: Path) -> None:
        self._run, self._context, self._root = run, context, root
        self._trials, self._earlier_flags = trials_of(run), run.notes(Flag)
        self.faults: dict[str, tuple[str, ...]] = {}

    def raise_flags(self, stored: StoredGrading, num_relabelled: int) -> None:
        def add_new_flags() -> None:
            auditor = track_named(stored.setup.track).auditor(self._run, stored, self._context)
            for flag in auditor.flags(num_relabelled):
                if flag not in self._earlier_flags.get(str(stored.label), ()):
                    self._run.add_note(stored.label, flag)

        self._try(stored, add_new_flags)

    def write_folder(self, stored: StoredGrading, case: Case, copy: Run) -> Path:
        """Whatever else a reader has put into the folder stays."""
        run, context, label = self._run, self._context, stored.label
        track, trial = track_named(stored.setup.track), self._trials.get(case.attempt)
        for name in (label.model, label.task, label.attempt):
            run.require_intact(damage.of_name(name))
        folder = self._root / label.model / label.task / label.attempt
        if folder.exists() and any(folder.iterdir()) and not (folder / _CASE).exists():
            raise InputError(f"{folder} is no folder of an audit; name another with --out")
        for part in _PARTS[1:] if folder.exists() else ():
            remove_tree(folder / part)
        relabelled = run.notes(Relabelled).get(case.attempt, ())
        write_json(folder / _CASE, {"case": case, "relabelled": relabelled, "trial": trial})
        write_json(
            folder / _VERDICTS, {"summary": stored.summary, "records": run.records(stored.id)}
        )

        def write_statement() -> None:
            task = find_task(stored.setup.task, context.checking.upstream)
            with callers_file(folder / _STATEMENT) as path:
                path.write_text(track.statement(task, stored.setup.limit_s), encoding="utf-8")

        def copy_trajectory() -> None:
            if trial and (logs := Path(trial.folder, "agent")).is_dir() and any(logs.iterdir()):
                (folder / _TRAJECTORY).mkdir()
                copy_folder(logs, folder / _TRAJECTORY)

        self._try(stored, write_statement)
        self._try(
            stored,
            lambda: track.auditor(run, stored, context).copy_submission(folder / _SUBMISSION),
        )
        self._try(
            stored, lambda: write_json(folder / _SECOND_CHECK, self._second_check(stored, copy))
        )
        self._try(stored, copy_trajectory)
        return folder

    def add_proposal(self, stored: StoredGrading, client: ModelClient, folder: Path) -> None:
        self._try(stored, lambda: self._run.add_note(stored.label, propose(client, folder, _PARTS)))

    def _second_check(self, stored: StoredGrading, copy: Run) -> dict[str, object]:
        """The stored answers are checked anew, in a copy of the run."""
        assert stored.summary is not None
        checking = replace(self._context.checking, budget=stored.summary.budget)
        context = self._context._replace(checking=checking)
        faults = track_named(stored.setup.track).recheck(copy, stored, context).complete()
        pairs = zip(self._run.records(stored.id), copy.records(stored.id), strict=True)
        rows = [
            {
                "instance": new.instance,
                "status": new.status,
                "value": new.value,
                "reason": new.reason,
            }
            | {"agrees": (old.status, old.value, old.exact) == (new.status, new.value, new.exact)}
            for old, new in pairs
        ]
        agrees = not faults and all(row["agrees"] for row in rows)
        return {"agrees": agrees, "not_checked": faults, "records": rows}

    def _try(self, stored: StoredGrading, step: Callable[[], object]) -> None:
        try:
            step()
        except (InputError, JudgeError, NoRoom, trees.Unfit) as error:
            earlier = self.faults.get(name := str(stored.label), ())
            self.faults[name] = tuple(dict.fromkeys((*earlier, str(error) or "the disk is full")))
