"""`export_lean`: from a checked witness to a submission in upstream's form."""

from dataclasses import dataclass
from typing import Any

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._base.writing import callers_file
from tcsexam_fast._catalogue.find import find_task
from tcsexam_fast._native import Rejection
from tcsexam_fast._verify.constructions import helpers
from tcsexam_fast._verify.constructions.checking import WitnessChecker
from tcsexam_fast._verify.constructions.task import ConstructionTask

from .checking import load_problem
from .claims import Claims, Interface
from .task import in_checkout


@dataclass(frozen=True, slots=True)
class LeanExport:
    verdict: Verdict
    """The witness's own. The Lean file is not compiled."""
    text: str | None
    """The submission, if the witness is valid."""


def export_lean(
    task: PathLike, witness: Any, *, upstream: PathLike, out: PathLike | None = None
) -> LeanExport:
    """Check a witness, and write the Lean file that proves its value by `native_decide`.

    The fixed part and the statement come from `upstream`, a checkout of TCSExam. Raises InputError
    for a task that forbids `native_decide`, and for a value that upstream's task does not take.
    """
    found = find_task(task)
    if not isinstance(found, ConstructionTask) or found.scoring is None or found.has_own_family:
        raise InputError(f"{found.id} is none of upstream's construction tasks")
    lean_task = in_checkout(upstream, found.id)
    problem = lean_task and load_problem(lean_task)
    if not isinstance(problem, Claims | Interface):
        raise InputError(f"{upstream} has no task tasks/construction/{found.id} with a claim")
    if not problem.allows_native:
        raise InputError(
            f"{found.id} is not supported: its task forbids `native_decide`, and the kernel alone "
            "cannot do the computation in time"
        )

    checker = WitnessChecker.of(found, None)
    reading = checker.reader.one(witness)
    (verdict,) = checker.grade([reading], 0, 1.0, 1, None)
    if isinstance(reading, Exception) or not verdict.ok:
        return LeanExport(verdict, None)
    try:
        params = {**checker.params, **_cell(found, reading, verdict)}
        term = helpers.of(found.family).lean_term(
            reading, params, verdict.exact or str(verdict.value)
        )
        proof = f"exact ⟨{term.text},\n    {term.evidence}⟩"
        text = problem.submission([*map(str, term.numerals)], term.definitions(), proof)
    except Rejection as error:
        raise InputError(f"the witness is valid, but upstream's task refuses it: {error}") from None
    if out is not None:
        with callers_file(out) as file:
            file.write_text(text, encoding="utf-8")
    return LeanExport(verdict, text)


def _cell(task: ConstructionTask, witness: Any, verdict: Verdict) -> dict[str, int]:
    """A graph of large girth fits several cells. The claim names the one that it is scored in."""
    cells = [cell for cell in (task.scoring.cells if task.scoring else ()) if cell.at_least]
    for cell in cells:
        (there,) = WitnessChecker.of(task, cell.where | cell.at_least).grade(
            [witness], 0, 1.0, 1, None
        )
        if there.ok and there.reward == verdict.reward:
            return cell.at_least
    if cells:
        raise Rejection("it lies in none of the task's cells")
    return {}
