"""Gives the native grader of sygus-comp cvc5, for constraints that are more than examples."""

from collections.abc import Mapping, Sequence
from importlib.util import find_spec

from tcsexam_fast import _native
from tcsexam_fast._base.errors import JudgeError, missing_extra
from tcsexam_fast._base.places import shipped_folder
from tcsexam_fast._native import Control, Rejection, Text, Undecided

RESOURCE_UNITS = 50_000_000
"""For each goal, as cvc5 counts work."""
CPU_SECONDS = 100
"""For each goal too, since cvc5 counts little of the work of its SAT solver."""
MEMORY_MB = 4096

_MAX_BUDGET = 1e6
_PROVER = shipped_folder("_graders", "graders/solver") / "sygus_comp.py"


class _Checker:
    def __init__(self, files: Sequence[Text]) -> None:
        self._name = files[0].name
        self._instance = _native.load("sygus-comp", files)

    def check(
        self,
        files: Sequence[Text],
        params: Mapping[str, str],
        allow_customary: bool,
        control: Control,
        /,
    ) -> tuple[bool, int, str]:
        result = _native.examine_synthesis(self._instance, files[0], control)
        if isinstance(result, tuple):
            solved, reason = result
            return solved, int(solved), reason
        self._require_proof(result, files[0].name, control)
        return True, 1, ""

    def _require_proof(self, query: Mapping[str, object], answer: str, control: Control) -> None:
        outcome, detail = _prove(query, control)
        if outcome == "refuted":
            raise Rejection(f"{answer}: {detail}")
        if outcome == "bad_answer":
            raise Rejection(f"{answer}: cvc5 refuses the definitions: {detail}")
        if outcome == "bad_instance":
            raise JudgeError(
                f"broken instance: {self._name}: cvc5 refuses it even without an answer: "
                f"{detail}; correct its terms or its set-logic"
            )
        if outcome != "proved":
            raise Undecided(f"{detail}; a larger budget may decide it")

    def for_solver(self) -> None:
        return None


def _prove(query: Mapping[str, object], control: Control) -> tuple[str, str]:
    """Raises Undecided if cvc5 dies of the query, and JudgeError if it cannot be started."""
    from tcsexam_fast._host import workers

    base = workers.CallLimits(CPU_SECONDS, MEMORY_MB)
    limits = base.scaled(control.budget)
    units = max(1, int(RESOURCE_UNITS * min(control.budget, _MAX_BUDGET)))
    request = {**query, "resource_units": units, "cpu_s": limits.seconds}
    try:
        with workers.borrowed(workers.Program(_PROVER), base, control) as worker:
            outcome, detail = worker.call("prove", request, limits=limits, control=control)
    except workers.WorkerFailed as error:
        raise Undecided(
            f"cvc5 failed under limits of {limits.seconds:g} s of processor time and "
            f"{limits.memory_mb} MB: {error}"
        ) from None
    except JudgeError as error:
        raise JudgeError(missing_extra(f"the package cvc5 is needed ({error})", "sygus")) from None
    return outcome, detail


def load(files: Sequence[Text]) -> _Checker:
    # Also for plain examples: an answer could force a query, and so escape its zero.
    if find_spec("cvc5") is None:
        raise JudgeError(missing_extra("sygus-comp needs cvc5", "sygus"))
    return _Checker(files)
