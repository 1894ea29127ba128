"""Gives the native grader of sygus-comp cvc5, for constraints that are more than examples."""

from collections.abc import Mapping, Sequence
from importlib.util import find_spec

from tcsexam_fast import _native
from tcsexam_fast._base.errors import JudgeError, missing_extra
from tcsexam_fast._native import Control, Rejection, Text, Undecided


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
        from tcsexam_fast._verify.answers.graders.smt.workers import prove

        reply = prove(query, control)
        if reply.outcome == "refuted":
            raise Rejection(f"{answer}: {reply.detail}")
        if reply.outcome == "bad_answer":
            raise Rejection(f"{answer}: cvc5 refuses the definitions: {reply.detail}")
        if reply.outcome == "bad_instance":
            raise JudgeError(
                f"broken instance: {self._name}: cvc5 refuses it even without an answer: "
                f"{reply.detail}; correct its terms or its set-logic"
            )
        if reply.outcome != "proved":
            raise Undecided(f"{reply.detail}; a larger budget may decide it")

    def for_solver(self) -> None:
        return None


def load(files: Sequence[Text]) -> _Checker:
    # Also for plain examples: an answer could force a query, and so escape its zero.
    if find_spec("cvc5") is None:
        raise JudgeError(missing_extra("sygus-comp needs cvc5", "sygus"))
    return _Checker(files)
