"""Vets a construction task: its baseline's witness, and its checker."""

from fractions import Fraction

from tcsexam_fast._base import files
from tcsexam_fast._base.printable import number
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._catalogue.track import ExamContext, Finding, Vetted
from tcsexam_fast._tracks.hostile import Answer, Case, try_answers
from tcsexam_fast._verify.check import check
from tcsexam_fast._verify.constructions.task import BASELINE_FILE, ConstructionTask


def vet(task: ConstructionTask, exam: ExamContext) -> Vetted:
    def check_one(answer: Answer) -> Verdict:
        return check(task, answer[0], budget=exam.checking.budget, cancel=exam.executor.stop)

    if not (path := task.folder / BASELINE_FILE).is_file():
        return Vetted([Finding("baseline", f"there is no {BASELINE_FILE}", "failed")])
    witness = (bytes(files.read(path, "witness")),)
    verdict, scoring = check_one(witness), task.scoring
    if not verdict.ok:
        return Vetted([Finding("baseline", f"it is {verdict.status}: {verdict.reason}", "failed")])
    text = f"it is valid, with the value {number(verdict.value)}"
    if verdict.reward:
        finding = Finding("baseline", f"{text}, but earns {verdict.reward:g} for nothing", "failed")
    else:
        finding = Finding("baseline", text + " and no reward" * bool(scoring))

    def check_reward(answer: Answer) -> Verdict:
        """A witness may be of another cell, so only rewards compare."""
        found = check_one(answer)
        return Verdict(found.status, found.reward or 0.0, found.reason)

    if scoring is None:
        case = Case(BASELINE_FILE, witness, check_one, None)
    elif scoring.cells or scoring.at_most or scoring.baseline is None:
        case = Case(BASELINE_FILE, witness, check_reward, "max", 1.0, baseline=0.0)
    else:
        record, baseline = (
            float(Fraction(each or 0)) for each in (scoring.record, scoring.baseline)
        )
        case = Case(BASELINE_FILE, witness, check_one, scoring.direction, record, baseline=baseline)
    return Vetted([finding, *try_answers([case])])
