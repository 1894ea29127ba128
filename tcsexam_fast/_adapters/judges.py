"""One judge for each kind of submission. Each turns a model's text into an Outcome.

The text is always content, and never a path. A fault of the judge raises JudgeError, and a wrong
option InputError; nothing in the text can cause either.
"""

import abc
import inspect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from tcsexam_fast._base import files
from tcsexam_fast._base.errors import InputError, JudgeError, require_positive
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.json import as_number
from tcsexam_fast._base.options import RunOptions
from tcsexam_fast._base.verdict import Status, Verdict
from tcsexam_fast._catalogue.find import find_task
from tcsexam_fast._catalogue.task import Task
from tcsexam_fast._native import Cancellation
from tcsexam_fast._solver import scores
from tcsexam_fast._solver.anchors import Anchors
from tcsexam_fast._solver.baselines import baseline_on, is_conclusive
from tcsexam_fast._solver.feedback import verdict_feedback
from tcsexam_fast._solver.grade_many import grade_many
from tcsexam_fast._solver.results import judge_fault
from tcsexam_fast._solver.source import require_language
from tcsexam_fast._solver.submission import Language
from tcsexam_fast._tracks.construction import has_lean_statement
from tcsexam_fast._verify.answers.checking import read_instance
from tcsexam_fast._verify.answers.task import ScoringRules, SolverTask
from tcsexam_fast._verify.check import check, load_instance
from tcsexam_fast._verify.constructions.task import ConstructionTask
from tcsexam_fast._verify.lean.task import FIXED_END

from . import replies
from .program import Printer

_LEAN_OPTIONS = ("upstream", "lean_project", "time_limit", "no_sandbox", "budget")
_PROGRAM_OPTIONS = ("program", "language", "time_limit", "no_sandbox")


@dataclass(frozen=True, slots=True)
class Outcome:
    score: float
    status: Status
    """A solver's is `undecided` if any instance's is, and else its first that is not `ok`."""
    value: int | float | None
    feedback: str
    """Fit to be shown to the model."""
    submission: str
    """The part of the reply that was graded."""
    warnings: tuple[str, ...] = ()
    """For the operator and not for the model, since they may name hidden instances."""

    @property
    def undecided(self) -> bool:
        return self.status == "undecided"

    def details(self) -> dict[str, object]:
        details = {"status": self.status, "value": self.value, "undecided": self.undecided}
        return details | ({"warnings": list(self.warnings)} if self.warnings else {})


def judge_for(options: Mapping[str, Any]) -> "Judge":
    """Refuses a wrong option at once. An option that is None is as good as absent."""
    given = {name: value for name, value in options.items() if value is not None}
    address = given.pop("task", None)
    if not files.is_path(address):
        raise InputError("`task` must be an id or the path of a task folder")
    task = find_task(address, given.get("upstream"))
    if isinstance(task, ConstructionTask):
        return WitnessJudge(address, task, given)
    if not isinstance(task, SolverTask):
        return LeanJudge(address, task, given)
    if given.keys() & {"instance", "instance_text"}:
        return AnswerJudge(address, task, given)
    return SolverJudge(address, task, given)


class Judge(abc.ABC):
    """It can be used from many threads."""

    def __init__(self, address: PathLike, task: Task, options: Mapping[str, Any]) -> None:
        self._address = address
        self._task = task
        self._options = options

    @abc.abstractmethod
    def of_reply(self, reply: str, cancel: Cancellation | None = None) -> Outcome:
        """Grade the submission that stands in a reply, amid prose or alone."""

    @abc.abstractmethod
    def of_file(
        self, content: bytes, language: Language | None, cancel: Cancellation | None
    ) -> Outcome:
        """Grade a whole file. One with a language is a program."""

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


class SolverJudge(Judge):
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
        return self._grade(_encoded(block.text), block.language, cancel)

    def of_file(
        self, content: bytes, language: Language | None, cancel: Cancellation | None
    ) -> Outcome:
        return self._grade(content, language, cancel)

    def _grade(
        self, source: bytes, language: Language | None, cancel: Cancellation | None
    ) -> Outcome:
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
        return Outcome(score, status, None, grading.feedback, _decoded(source), grading.warnings)


class ObjectJudge(Judge):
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
            return self._run(_encoded(block.text), block.language, cancel)
        files = tuple(map(_encoded, self._files_in(reply)))
        verdict = self._check(files, cancel)
        return self._outcome(verdict, verdict_feedback(verdict), b"\n".join(files), cancel)

    def of_file(
        self, content: bytes, language: Language | None, cancel: Cancellation | None
    ) -> Outcome:
        if self._options.get("program", language is not None):
            return self._run(content, language, cancel)
        verdict = self._check((content,), cancel)
        return self._outcome(verdict, verdict_feedback(verdict), content, cancel)

    def _run(
        self, source: bytes, language: Language | None, cancel: Cancellation | None
    ) -> Outcome:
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
        return Outcome(score, verdict.status, verdict.value, feedback, _decoded(submission))


class AnswerJudge(ObjectJudge):
    _task: SolverTask

    def __init__(self, address: PathLike, task: SolverTask, options: Mapping[str, Any]) -> None:
        super().__init__(address, task, options)
        names = ("instance", "instance_text", "baseline", "params", "budget", *_PROGRAM_OPTIONS)
        self._accept("an answer", names, ["solved" if self._is_solve else "baseline_score"])
        if "instance" in options and "instance_text" in options:
            raise InputError("give either instance, a path, or instance_text")
        self._known_baseline = as_number(options.get("baseline"))
        if "baseline" in options and self._known_baseline is None:
            raise InputError(f"baseline must be a number, not {options['baseline']!r}")
        source = options.get("instance")
        if source is None:
            texts = options["instance_text"]
            source = tuple(map(_encoded, [texts] if isinstance(texts, str) else texts))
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
        return _against_baseline(self._task.scoring, verdict, self._baseline(cancel))

    def _baseline(self, cancel: Cancellation | None) -> int | float | None:
        if self._known_baseline is not None:
            return self._known_baseline
        options = RunOptions(**self._given("time_limit", "no_sandbox"))
        verdict = baseline_on(self._task, self._inputs, {}, options, cancel)
        if not is_conclusive(self._task, verdict):
            raise JudgeError(f"the baseline gave no value to compare with: {verdict.reason}")
        return verdict.value if verdict.ok else None


class WitnessJudge(ObjectJudge):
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
        self._accept("a witness", ("params", *_LEAN_OPTIONS, *_PROGRAM_OPTIONS), score_names)
        if "params" in options and "upstream" in options:
            raise InputError("a Lean file takes no params, so give either params or upstream")
        if not has_lean_statement(task.id, options.get("upstream")):
            self._options = {name: options[name] for name in options if name != "upstream"}
        self._check((b"",), None)  # Refuses wrong parameters.

    def _files_in(self, reply: str) -> list[str]:
        is_lean = "upstream" in self._options and FIXED_END in reply
        return [replies.lean_file_in(reply)] if is_lean else replies.data_in(reply)

    def _check(self, files: tuple[bytes, ...], cancel: Cancellation | None) -> Verdict:
        return check(
            self._address, files[0], cancel=cancel, **self._given("params", *_LEAN_OPTIONS)
        )

    def _score(self, verdict: Verdict, cancel: Cancellation | None) -> float:
        scoring = self._task.scoring
        if scoring is None or not verdict.ok:
            return float(verdict.ok)
        if self._score_name == "reward":
            return verdict.reward or 0.0
        baseline = float(Fraction(scoring.baseline or 0))
        return _against_baseline(ScoringRules(scoring.direction), verdict, baseline)


class LeanJudge(ObjectJudge):
    def __init__(self, address: PathLike, task: Task, options: Mapping[str, Any]) -> None:
        super().__init__(address, task, options)
        self._accept("a Lean file", _LEAN_OPTIONS, ["reward", "checkpoint_credit"])

    def _files_in(self, reply: str) -> list[str]:
        return [replies.lean_file_in(reply)]

    def _check(self, files: tuple[bytes, ...], cancel: Cancellation | None) -> Verdict:
        return check(self._address, files[0], cancel=cancel, **self._given(*_LEAN_OPTIONS))

    def _score(self, verdict: Verdict, cancel: Cancellation | None) -> float:
        if self._score_name == "checkpoint_credit" and verdict.checkpoint_credit is not None:
            return verdict.checkpoint_credit
        return verdict.reward or 0.0


def _against_baseline(rules: ScoringRules, verdict: Verdict, baseline: float | None) -> float:
    return scores.instance_baseline_score(rules, verdict, Anchors(baseline, True)) or 0.0


def _encoded(text: str) -> bytes:
    """A reply that was cut off may end in half a character."""
    return text.encode(errors="replace")


def _decoded(content: bytes) -> str:
    return content.decode(errors="replace")
