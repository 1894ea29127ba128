"""Scores a model's Lean file."""

from collections.abc import Mapping
from typing import Any

from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._catalogue.task import Task
from tcsexam_fast._native import Cancellation
from tcsexam_fast._tracks import replies
from tcsexam_fast._tracks.scorer import LEAN_OPTIONS, ObjectScorer
from tcsexam_fast._verify.check import check


class LeanScorer(ObjectScorer):
    def __init__(self, address: PathLike, task: Task, options: Mapping[str, Any]) -> None:
        super().__init__(address, task, options)
        self._accept("a Lean file", LEAN_OPTIONS, ["reward", "checkpoint_credit"])

    def _files_in(self, reply: str) -> list[str]:
        return [replies.lean_file_in(reply)]

    def _check(self, files: tuple[bytes, ...], cancel: Cancellation | None) -> Verdict:
        return check(self._address, files[0], cancel=cancel, **self._given(*LEAN_OPTIONS))

    def _score(self, verdict: Verdict, cancel: Cancellation | None) -> float:
        if self._score_name == "checkpoint_credit" and verdict.checkpoint_credit is not None:
            return verdict.checkpoint_credit
        return verdict.reward or 0.0
