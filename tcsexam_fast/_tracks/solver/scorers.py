"""Scores a model's solver on a set of instances, or its answer to one instance."""

import inspect
from collections.abc import Mapping
from typing import Any

from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.json import as_number
from tcsexam_fast._base.options import RunOptions
from tcsexam_fast._base.verdict import Status, Verdict
from tcsexam_fast._catalogue.harness import Outcome
from tcsexam_fast._native import Cancellation
from tcsexam_fast._solver import scores
from tcsexam_fast._solver.baselines import baseline_on, is_conclusive
from tcsexam_fast._solver.grade_many import grade_many
from tcsexam_fast._solver.results import judge_fault
from tcsexam_fast._tracks import replies
from tcsexam_fast._tracks.scorer import (
    PROGRAM_OPTIONS,
    BaseScorer,
    ObjectScorer,
    against_baseline,
    decoded,
    encoded,
)
from tcsexam_fast._verify.answers.checking import read_instance
from tcsexam_fast._verify.answers.task import SolverTask
from tcsexam_fast._verify.check import check, load_instance


class SolverScorer(BaseScorer):
    _task: SolverTask
    _PASSED_ON = tuple(
        inspect.signature(grade_many).parameters.keys()
        - {"task", "submissions", "language", "out", "progress", "cancel"}
    )

    def __init__(self, address: PathLike, task: SolverTask, options: Mapping[str, Any]) -> None:
        super().__init__(address, task, options)
        score_names = ["baseline_score", "reward", "reward_clipped"]
        score_names += ["relative_score"] if "reference" in options else []
        self._accept("a solver", (*self._PASSED_ON, "language"), score_names)

    def of_reply(self, reply: str, cancel: Cancellation | None = None) -> Outcome:
        block = replies.program_in(reply, self._options.get("language"))
        return self._grade(encoded(block.text), block.language, cancel)

    def of_file(self, content: bytes, language: str | None, cancel: Cancellation | None) -> Outcome:
        return self._grade(content, language, cancel)

    def _grade(self, source: bytes, language: str | None, cancel: Cancellation | None) -> Outcome:
        (grading,) = grade_many(
            self._address,
            [source],
            language=self._options.get("language", language),
            cancel=cancel,
            **self._given(*self._PASSED_ON),
        )
        if fault := judge_fault(grading):
            raise JudgeError(fault)
        score = getattr(grading, self._score_name)
        if score is None:
            raise InputError(f"{self._score_name} needs best known values, and the set has none")
        if self._score_name == "reward":
            score = scores.training_reward(self._task.scoring, grading.records)
        failures = (record.status for record in grading.records if record.status != "ok")
        status: Status = "undecided" if grading.provisional else next(failures, "ok")
        return Outcome(score, status, None, grading.feedback, decoded(source), grading.warnings)


class AnswerScorer(ObjectScorer):
    _task: SolverTask

    def __init__(self, address: PathLike, task: SolverTask, options: Mapping[str, Any]) -> None:
        super().__init__(address, task, options)
        names = ("instance", "instance_text", "baseline", "params", "budget", *PROGRAM_OPTIONS)
        self._accept("an answer", names, ["solved" if self._is_solve else "baseline_score"])
        if "instance" in options and "instance_text" in options:
            raise InputError("give either instance, a path, or instance_text")
        self._known_baseline = as_number(options.get("baseline"))
        if "baseline" in options and self._known_baseline is None:
            raise InputError(f"baseline must be a number, not {options['baseline']!r}")
        source = options.get("instance")
        if source is None:
            texts = options["instance_text"]
            source = tuple(map(encoded, [texts] if isinstance(texts, str) else texts))
        self._inputs = tuple(map(bytes, read_instance(task, source)))
        self._instance = load_instance(address, self._inputs)

    @property
    def _is_solve(self) -> bool:
        return self._task.scoring.kind == "solve"

    def _files_in(self, reply: str) -> list[str]:
        return replies.data_in(reply, 1 + len(self._task.run.attachments))

    def _check(self, files: tuple[bytes, ...], cancel: Cancellation | None) -> Verdict:
        params = dict(self._options.get("params", {}))
        # As in a grading, the baseline sets the mark where there is no K.
        if self._task.scoring.solved_at_k and "K" not in params:
            mark = self._baseline(cancel)
            params |= {} if mark is None else {"K": mark}
        options = self._given("budget")
        return check(self._address, self._instance, files, params=params, cancel=cancel, **options)

    def _score(self, verdict: Verdict, cancel: Cancellation | None) -> float:
        if self._is_solve or not verdict.ok:
            return float(verdict.ok)
        return against_baseline(self._task.scoring, verdict, self._baseline(cancel))

    def _baseline(self, cancel: Cancellation | None) -> int | float | None:
        if self._known_baseline is not None:
            return self._known_baseline
        options = RunOptions(**self._given("time_limit", "no_sandbox"))
        verdict = baseline_on(self._task, self._inputs, {}, options, cancel)
        if not is_conclusive(self._task, verdict):
            raise JudgeError(f"the baseline gave no value to compare with: {verdict.reason}")
        return verdict.value if verdict.ok else None
