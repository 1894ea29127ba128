"""Takes one snapshot of each run, so that all parts of a report agree while a writer goes on."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tcsexam_fast._base.digests import of_each
from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._exam.results import Exam, read_exam
from tcsexam_fast._runs.entries import ExamPlan, Record, path_text
from tcsexam_fast._runs.store import Run, StoredGrading
from tcsexam_fast._solver.fixed_reference import FixedReference
from tcsexam_fast._solver.stored import stored_records, stored_reference
from tcsexam_fast._verify.lean.task import is_lean_name


@dataclass(frozen=True, slots=True)
class Graded:
    """One grading, finished or not."""

    stored: StoredGrading
    records: tuple[Record, ...]
    reference: FixedReference | None
    conditions: dict[str, str]
    """A digest of each thing that another grading must share to be comparable, by its name."""
    answers: Path
    witness: Record | None
    """The record of the best valid witness, in an attempt at a construction."""

    @property
    def task(self) -> str:
        return self.stored.label.task

    @property
    def score(self) -> float | None:
        """What enters the Index."""
        return self.stored.summary.score if self.stored.summary else None


@dataclass(frozen=True, slots=True)
class Snapshot:
    """A run. One that `grade` made has no plan and no exam."""

    name: str
    plan: ExamPlan | None
    exam: Exam | None
    gradings: tuple[Graded, ...]

    def conditions(self) -> Iterator[tuple[str, str]]:
        if self.plan:
            yield "the list of tasks", of_each(sorted(self.plan.tasks))
            yield "the solver protocol", self.plan.solver_protocol
        for graded in self.gradings:
            yield from graded.conditions.items()


def read_runs(runs: Iterable[PathLike]) -> list[Snapshot]:
    """A run that is named twice is read once."""
    folders = list(dict.fromkeys(Path(run).resolve() for run in runs))
    if not folders:
        raise InputError("a report needs at least one run")
    return list(map(_read_run, folders, _short_names(folders)))


def _short_names(folders: Sequence[Path]) -> list[str]:
    """The shortest ends of the paths that tell them apart, since a page gets passed around."""
    paths = [path_text(folder).split("/") for folder in folders]
    for length in range(1, max(map(len, paths)) + 1):
        names = ["/".join(path[-length:]) for path in paths]
        if len(set(names)) == len(names):
            break
    return names


def _read_run(folder: Path, name: str) -> Snapshot:
    with Run(folder, "read") as run:
        plan = run.exam_plan()
        gradings = tuple(_read_grading(run, stored) for stored in run.gradings())
        if plan is None and not gradings:
            raise InputError(f"the run {folder} is empty")
        return Snapshot(name, plan, read_exam(run, plan) if plan else None, gradings)


def _read_grading(run: Run, stored: StoredGrading) -> Graded:
    is_solver = stored.setup.track == "solver"
    records = stored_records(run, stored) if is_solver else run.records(stored.id)
    reference = stored_reference(run, stored, records)
    digests = {}
    if is_solver:
        digests = run.identity(stored.id)
        digests.pop("the submission", None)
        if stored.summary is not None:  # Until then, the run does not know its reference.
            spreads = sorted(reference.spreads.items()) if reference else []
            digests["the fixed reference"] = of_each(spreads)
    conditions = {f"{name} ({stored.label.task})": digest for name, digest in digests.items()}
    witness = _best_witness(run, stored, records) if stored.setup.track == "construction" else None
    return Graded(stored, records, reference, conditions, run.answer_folder(stored.id), witness)


def _best_witness(run: Run, stored: StoredGrading, records: Sequence[Record]) -> Record | None:
    rewards = {
        record: verdict.reward or 0.0
        for record, verdict in zip(records, run.evidence(stored.id, Verdict), strict=True)
        if verdict.ok and not is_lean_name(record.instance)
    }
    return max(rewards, key=rewards.__getitem__, default=None)
