"""Takes one snapshot of each run, so that all parts of a report agree while a writer goes on."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tcsexam_fast._base import places
from tcsexam_fast._base.digests import of_each
from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._exam.adoption import name_of, trials_of
from tcsexam_fast._exam.index import Attempt
from tcsexam_fast._exam.results import Exam, read_exam
from tcsexam_fast._exam.review import Review, read_review
from tcsexam_fast._runs.entries import ExamPlan, Flag, Record, path_text
from tcsexam_fast._runs.notes import Trial
from tcsexam_fast._runs.store import ENVIRONMENT_INPUT, SUBMISSION_INPUT, Run, StoredGrading
from tcsexam_fast._solver.fixed_reference import FixedReference
from tcsexam_fast._solver.series import at_longest_limit
from tcsexam_fast._solver.stored import stored_records, stored_reference
from tcsexam_fast._verify.lean.task import is_lean_name

from .paths import PathShortener


@dataclass(frozen=True, slots=True)
class Graded:
    """One grading, finished or not. Its paths are shortened, but for the two that pictures need."""

    stored: StoredGrading
    records: tuple[Record, ...]
    reference: FixedReference | None
    conditions: dict[str, str]
    """A digest of each thing that another grading must share to be comparable, by its name."""
    task_address: str
    answers: Path
    witness: Record | None
    """The record of the best valid witness, in an attempt at a construction."""
    flags: tuple[Flag, ...]
    source: str
    """The submission's digest."""
    is_shorter: bool = False
    """Whether its run of `grade` has a longer time limit too, which is the one that is ranked."""
    trial: Trial | None = None
    attempt: Attempt | None = None
    """In an exam, what has become of it once it was reviewed."""

    @property
    def task(self) -> str:
        return self.stored.label.task

    @property
    def score(self) -> float | None:
        """What enters the Index."""
        if self.attempt:
            return self.attempt.score
        return self.stored.summary.score if self.stored.summary else None

    @property
    def is_adopted(self) -> bool:
        return self.attempt.is_adopted if self.attempt else not self.is_shorter


@dataclass(frozen=True, slots=True)
class Snapshot:
    """A run. One that `grade` made has no plan and no exam."""

    name: str
    plan: ExamPlan | None
    exam: Exam | None
    gradings: tuple[Graded, ...]
    review: Review | None = None
    checkout: Path | None = None
    """Where the exam had upstream's. It is for reading, and is never shown."""

    def conditions(self) -> Iterator[tuple[str, str]]:
        if self.plan:
            yield "the list of tasks", of_each(sorted(self.plan.tasks))
            yield "the solver protocol", self.plan.solver_protocol
        for graded in self.gradings:
            yield from () if graded.is_shorter else graded.conditions.items()


def read_runs(runs: Iterable[PathLike]) -> list[Snapshot]:
    """A run that is named twice is read once."""
    folders = list(dict.fromkeys(Path(run).resolve() for run in runs))
    if not folders:
        raise InputError("a report needs at least one run")
    return list(map(_read_run, folders, _short_names(folders)))


def _short_names(folders: Sequence[Path]) -> list[str]:
    """The shortest ends of the paths that tell them apart, since a page gets passed around."""
    paths = [path_text(folder).split("/")[1:] for folder in folders]
    for length in range(1, max(map(len, paths)) + 1):
        names = ["/".join(path[-length:]) for path in paths]
        if len(set(names)) == len(names):
            break
    return names


def _read_run(folder: Path, name: str) -> Snapshot:
    with Run(folder, "read") as run:
        plan, all_stored = run.exam_plan(), run.gradings()
        shorten = PathShortener(_known_paths(folder, plan, all_stored))
        gradings = tuple(_read_grading(run, stored, shorten) for stored in all_stored)
        if plan is None and not gradings:
            raise InputError(f"the run {folder} is empty")
        if plan is None:
            longest = [each.id for each in at_longest_limit(all_stored)]
            gradings = tuple(replace(g, is_shorter=g.stored.id not in longest) for g in gradings)
            return Snapshot(name, None, None, gradings)
        exam, trials = read_exam(run, plan), trials_of(run)
        attempts = {name_of(attempt): attempt for attempt in exam.attempts}
        gradings = tuple(
            replace(
                graded,
                flags=shorten(exam.flags.get(label := str(stored.label), ())),
                trial=shorten(trials.get(label)),
                attempt=attempts[label],
            )
            for stored, graded in zip(all_stored, gradings, strict=True)
        )
        checkout = Path(plan.upstream) if plan.upstream else None
        review = shorten(read_review(run))
        return Snapshot(name, shorten(plan), shorten(exam), gradings, review, checkout)


def _known_paths(folder: Path, plan: ExamPlan | None, gradings: list[StoredGrading]) -> set[str]:
    """Where the run's inputs lay, and where this host keeps the package and its own files."""
    known = [folder, places.PACKAGE, places.cache_folder(), os.path.expanduser("~")]
    known += [tempfile.gettempdir(), plan and plan.upstream, plan and plan.lean_project]
    for each in gradings:
        known += [each.setup.task, each.setup.submission, each.setup.instances]
        known += [each.setup.image and each.setup.image.path, each.setup.solver_python]
        known += (folder for mount in each.setup.mounts for folder in mount.rsplit(":", 1))
    return {str(path) for path in known if path}


def _read_grading(run: Run, stored: StoredGrading, shorten: PathShortener) -> Graded:
    is_solver = stored.setup.track == "solver"
    records = stored_records(run, stored) if is_solver else run.records(stored.id)
    reference = stored_reference(run, stored, records)
    identity = run.identity(stored.id)
    source, digests = identity.pop(SUBMISSION_INPUT, ""), {}
    if is_solver:
        digests = identity
        digests.setdefault(ENVIRONMENT_INPUT, "")
        if stored.summary is not None:  # Until then, the run does not know its reference.
            spreads = sorted(reference.spreads.items()) if reference else []
            digests["the fixed reference"] = of_each(spreads)
    conditions = {f"{name} ({stored.label.task})": digest for name, digest in digests.items()}
    witness = _best_witness(run, stored, records) if stored.setup.track == "construction" else None
    return Graded(
        stored=shorten(stored),
        # Few of a large run's records hold a path, and copying all would double the report's time.
        records=tuple(shorten(r) if "/" in r.reason or "/" in r.stderr else r for r in records),
        reference=reference and replace(reference, id=shorten(reference.id)),
        conditions=shorten(conditions),
        task_address=stored.setup.task,
        answers=run.answer_folder(stored.id),
        witness=shorten(witness),
        source=source,
        flags=shorten(stored.summary.flags if stored.summary else ()),
    )


def _best_witness(run: Run, stored: StoredGrading, records: Sequence[Record]) -> Record | None:
    rewards = {
        record: verdict.reward or 0.0
        for record, verdict in zip(records, run.evidence(stored.id, Verdict), strict=True)
        if verdict.ok and not is_lean_name(record.instance)
    }
    return max(rewards, key=rewards.__getitem__, default=None)
