"""Scores a model's witness, or its Lean file that claims one."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._native import Cancellation
from tcsexam_fast._tracks import replies
from tcsexam_fast._tracks.scorer import (
    LEAN_OPTIONS,
    PROGRAM_OPTIONS,
    ObjectScorer,
    against_baseline,
)
from tcsexam_fast._verify.answers.task import ScoringRules
from tcsexam_fast._verify.check import check
from tcsexam_fast._verify.constructions.task import ConstructionTask
from tcsexam_fast._verify.lean.task import FIXED_END

from .track import has_lean_statement


class WitnessScorer(ObjectScorer):
    """With `upstream`, a construction also takes a Lean file."""

    _task: ConstructionTask

    def __init__(
        self, address: PathLike, task: ConstructionTask, options: Mapping[str, Any]
    ) -> None:
        super().__init__(address, task, options)
        scoring = task.scoring
        # Values compare with one B only where all objects are of one kind.
        has_one_scale = scoring and not (scoring.cells or scoring.at_most)
        score_names = ["reward" if scoring else "valid"]
        if scoring and has_one_scale and scoring.baseline is not None:
            score_names.append("baseline_score")
        self._accept("a witness", ("params", *LEAN_OPTIONS, *PROGRAM_OPTIONS), score_names)
        if "params" in options and "upstream" in options:
            raise InputError("a Lean file takes no params, so give either params or upstream")
        if not has_lean_statement(task.id, options.get("upstream")):
            self._options = {name: options[name] for name in options if name != "upstream"}
        self._check((b"",), None)  # Refuses wrong parameters.

    def _files_in(self, reply: str) -> list[str]:
        is_lean = "upstream" in self._options and FIXED_END in reply
        return [replies.lean_file_in(reply)] if is_lean else replies.data_in(reply)

    def _check(self, files: tuple[bytes, ...], cancel: Cancellation | None) -> Verdict:
        return check(self._address, files[0], cancel=cancel, **self._given("params", *LEAN_OPTIONS))

    def _score(self, verdict: Verdict, cancel: Cancellation | None) -> float:
        scoring = self._task.scoring
        if scoring is None or not verdict.ok:
            return float(verdict.ok)
        if self._score_name == "reward":
            return verdict.reward or 0.0
        baseline = float(Fraction(scoring.baseline or 0))
        return against_baseline(ScoringRules(scoring.direction), verdict, baseline)
