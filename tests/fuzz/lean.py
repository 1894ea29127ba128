"""A Lean task and a submission, through everything but Lean: lexing, rules, numerals, rewards."""

import functools
import json
import warnings

from tcsexam_fast import JudgeError
from tcsexam_fast._catalogue.find import find_task
from tcsexam_fast._catalogue.task import BUNDLED
from tcsexam_fast._native import Rejection
from tcsexam_fast._verify.lean import checking
from tcsexam_fast._verify.lean.lexing import Source
from tcsexam_fast._verify.lean.problem import Outcome
from tcsexam_fast._verify.lean.task import CHECKPOINTS, CLAIMS
from tests.fuzz.scratch import written
from tests.fuzz.target import Target, accepted
from tests.proof import test_claims
from tests.proof.kit import claim, file

_REFERENCE = "tests/reference/Basic.lean"
_LITERALS = r"""def «a b» := s!"{ {1} } \" {'"'}" ++ r#"a"b"# /- /- deep -/ -/ -- rest"""


def _bundled(settings_name):
    for settings in sorted(BUNDLED.glob(f"*/{settings_name}")):
        reference = (settings.parents[1] / _REFERENCE).read_bytes()
        for solution in (settings.parents[1] / "solution").glob("*.lean"):
            yield settings.read_bytes(), reference, solution.read_bytes()
        yield settings.read_bytes(), reference, reference + _LITERALS.encode()


def _claims():
    yield from _bundled(CLAIMS)
    for settings, numerals in (
        (test_claims.CELLS, "3 13 544"),
        (test_claims.GRID, "24 6"),
        (test_claims.CIRCLES, "0.051"),
        (test_claims.SPHERE, "87 100"),
        (test_claims.RAMSEY, "64"),
    ):
        form = {"name": "main", "direction": next(iter(settings.get("scoring", {})), "")}
        form["header_pattern"] = ": P" + " ([0-9.]+)" * len(numerals.split())
        source = file("", claim("main", f": P {numerals}", "rfl")).encode()
        yield json.dumps({"claims": [form], **settings}).encode(), source, source
    source = file("", "def alpha := 1", "theorem main : P 31 := rfl").encode()
    milestones = {"construction": {"baseline_k": 10, "record_k": 30}}
    for settings in (
        {"statement_templates": {"construction": "P {k}"}, "milestones": milestones},
        {"interface_defs": ["alpha"], "baseline_alpha": "1", "standing_alpha": "26/21"},
    ):
        yield json.dumps(settings).encode(), source, source


@functools.lru_cache
def _problem(settings_name, settings, reference):
    """None if the task is broken."""
    name = settings_name.replace("/", "-")
    written(f"{name}/{_REFERENCE}", reference)
    folder = written(f"{name}/{settings_name}", settings).parents[1]
    try:
        # A damaged pattern may be one whose meaning Python plans to change.
        with warnings.catch_warnings(action="ignore", category=FutureWarning):
            return checking.load_problem(find_task(folder))
    except JudgeError:
        return None


def judge(settings_name, settings, reference, submission):
    problem = _problem(settings_name, settings, reference)
    text = checking._read(submission)
    if problem is None or isinstance(text, Rejection):
        return False
    try:
        source = Source(text)
        assert len(source.code) == len(source.without_comments) == len(text)
        *others, last = problem.read(source, apply_rules=True).request.names
        outcomes = dict.fromkeys(others, Outcome(reason="unproved"))
        return accepted(problem.verdict(source, outcomes | {last: Outcome(True, value="7/6")}))
    except Rejection:
        return False


TARGETS = [
    Target("proofs", lambda: _bundled(CHECKPOINTS), functools.partial(judge, CHECKPOINTS)),
    Target("claims", _claims, functools.partial(judge, CLAIMS)),
]
