"""What the tracks' scorers share. Each turns a model's text into an Outcome.

The text is always content, and never a path. A fault of the judge raises JudgeError, and a wrong
option InputError; nothing in the text can cause either.
"""

import abc
from collections.abc import Mapping, Sequence
from typing import Any

from tcsexam_fast._base.errors import InputError, JudgeError, require_positive
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._catalogue.harness import Outcome
from tcsexam_fast._catalogue.task import Task
from tcsexam_fast._native import Cancellation
from tcsexam_fast._solver import scores
from tcsexam_fast._solver.anchors import Anchors
from tcsexam_fast._solver.feedback import verdict_feedback
from tcsexam_fast._solver.source import require_language
from tcsexam_fast._tracks import replies
from tcsexam_fast._verify.answers.task import ScoringRules

from .printer import Printer

LEAN_OPTIONS = ("upstream", "lean_project", "time_limit", "no_sandbox", "budget")
PROGRAM_OPTIONS = ("program", "language", "time_limit", "no_sandbox")


class BaseScorer:
    """Holds an adapter's options, and checks them."""

    def __init__(self, address: PathLike, task: Task, options: Mapping[str, Any]) -> None:
        self._address = address
        self._task = task
        self._options = options

    def _accept(self, kind: str, names: Sequence[str], score_names: Sequence[str]) -> None:
        """The first of `score_names` is the default."""
        known = sorted({*names, "score"})
        if unknown := sorted(self._options.keys() - known):
            raise InputError(
                f"{kind} for {self._task.id} has no option {unknown[0]!r}; "
                f"it takes: {', '.join(known)}"
            )
        self._score_name = self._options.get("score", score_names[0])
        if self._score_name not in score_names:
            raise InputError(
                f"{kind} for {self._task.id} has no score {self._score_name!r}; "
                f"it has: {', '.join(score_names)}"
            )
        require_language(self._options.get("language"))
        for name in ("time_limit", "budget"):
            require_positive(name, self._options.get(name))

    def _given(self, *names: str) -> dict[str, Any]:
        return {name: self._options[name] for name in names if name in self._options}


class ObjectScorer(BaseScorer, abc.ABC):
    """For what `check` takes, given as it is or as a program that prints it."""

    _inputs: tuple[bytes, ...] = ()

    @abc.abstractmethod
    def _files_in(self, reply: str) -> list[str]: ...

    @abc.abstractmethod
    def _check(self, files: tuple[bytes, ...], cancel: Cancellation | None) -> Verdict: ...

    @abc.abstractmethod
    def _score(self, verdict: Verdict, cancel: Cancellation | None) -> float: ...

    def of_reply(self, reply: str, cancel: Cancellation | None = None) -> Outcome:
        if self._options.get("program"):
            block = replies.program_in(reply, self._options.get("language"))
            return self._run(encoded(block.text), block.language, cancel)
        files = tuple(map(encoded, self._files_in(reply)))
        verdict = self._check(files, cancel)
        return self._outcome(verdict, verdict_feedback(verdict), b"\n".join(files), cancel)

    def of_file(self, content: bytes, language: str | None, cancel: Cancellation | None) -> Outcome:
        if self._options.get("program", language is not None):
            return self._run(content, language, cancel)
        verdict = self._check((content,), cancel)
        return self._outcome(verdict, verdict_feedback(verdict), content, cancel)

    def _run(self, source: bytes, language: str | None, cancel: Cancellation | None) -> Outcome:
        def check_output(output: bytes) -> Verdict:
            return self._check((output,), cancel)

        printer = Printer(self._task, self._inputs, *self._confinement())
        language = self._options.get("language", language)
        verdict, feedback = printer.verdict(source, language, check_output, cancel)
        return self._outcome(verdict, feedback, source, cancel)

    def _confinement(self) -> tuple[float | None, bool]:
        return self._options.get("time_limit"), bool(self._options.get("no_sandbox"))

    def _outcome(
        self, verdict: Verdict, feedback: str, submission: bytes, cancel: Cancellation | None
    ) -> Outcome:
        if verdict.status == "judge_failed":
            raise JudgeError(verdict.reason)
        score = 0.0 if verdict.status == "undecided" else self._score(verdict, cancel)
        return Outcome(score, verdict.status, verdict.value, feedback, decoded(submission))


def against_baseline(rules: ScoringRules, verdict: Verdict, baseline: float | None) -> float:
    return scores.instance_baseline_score(rules, verdict, Anchors(baseline, True)) or 0.0


def encoded(text: str) -> bytes:
    """A reply that was cut off may end in half a character."""
    return text.encode(errors="replace")


def decoded(content: bytes) -> str:
    return content.decode(errors="replace")
