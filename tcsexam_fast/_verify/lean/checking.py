"""The course of one check of a Lean file.

1. The task is prepared first, so that a missing toolchain or library can never look like a zero.
2. Upstream's rules are applied to the text.
3. The file is compiled, and its declarations are exported. Nothing from this stage is believed.
4. The judge replays them, and says which statements are proved.
5. What those proofs owe to `native_decide` is evaluated again.
"""

import codecs
from collections.abc import Mapping

import msgspec

from tcsexam_fast._base import files
from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.options import CheckOptions
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._host.local import LocalExecutor
from tcsexam_fast._host.sandbox import exposes
from tcsexam_fast._native import Cancellation, Rejection

from . import limits, toolchain
from .lexing import Source
from .problem import Attempt, Outcome, Problem
from .proofs import Proofs
from .stages import HostError, Report, Stages, Stopped, shortened
from .task import LeanTask


def check(
    task: LeanTask,
    submission: files.Source,
    options: CheckOptions,
    cancel: Cancellation | None = None,
    *,
    apply_rules: bool = True,
) -> Verdict:
    """Runs on the cores of the calling thread.

    Tests switch the source rules off, to show that the judge is sound without them.
    """
    try:
        text = _read(submission)
        problem = load_problem(task)
        lean = toolchain.find(task, problem.reference.text, options.lean_project)
        with LocalExecutor(no_sandbox=options.no_sandbox, cancel=cancel) as host:

            def work() -> Verdict:
                with host.lease(len(host.cores)) as sandbox:
                    stages = Stages(lean, host, sandbox)
                    _require_hidden_solution(task, stages, options)
                    return _Check(problem, stages, options, apply_rules).verdict(text)

            return host.call(work)
    except (JudgeError, OSError) as error:
        return Verdict("judge_failed", reason=str(error))


def load_problem(task: LeanTask) -> Problem:
    try:
        Source(task.reference())
        if task.track != "construction":
            return Proofs(task)
        from .claims import construction_problem

        return construction_problem(task)
    except Rejection as error:
        raise JudgeError(f"the reference of {task.id} is malformed: {error}") from None


def _read(submission: files.Source) -> str | Rejection:
    """A fault of the content waits until the task is known to be in order."""
    try:
        content = bytes(files.read(submission, "Lean file", limits.MAX_SOURCE_BYTES))
        return content.removeprefix(codecs.BOM_UTF8).decode().replace("\r\n", "\n")
    except Rejection as error:
        return error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        return Rejection(f"line {line}: not UTF-8; save the file as UTF-8")


def _require_hidden_solution(task: LeanTask, stages: Stages, options: CheckOptions) -> None:
    solution = task.folder / "solution"
    if not options.no_sandbox and solution.exists() and exposes(solution, stages.readable):
        raise InputError(f"a submission could read {solution}; move the task elsewhere")


class _Check:
    def __init__(
        self, problem: Problem, stages: Stages, options: CheckOptions, apply_rules: bool
    ) -> None:
        self._problem = problem
        self._stages = stages
        self._apply_rules = apply_rules
        self._compiling_s = options.time_limit or problem.time_limit
        self._checking_s = limits.checking_seconds(self._compiling_s, options.budget)

    def verdict(self, text: str | Rejection) -> Verdict:
        self._stages.reference(self._problem.reference)
        try:
            if isinstance(text, Rejection):
                raise text
            source = Source(text)
            attempt = self._problem.read(source, apply_rules=self._apply_rules)
            return self._problem.verdict(source, self._outcomes(source, attempt))
        except Rejection as error:
            return Verdict("invalid", reason=str(error), reward=0.0)
        except Stopped as error:
            return Verdict(error.status, reason=str(error), reward=0.0)

    def _outcomes(self, source: Source, attempt: Attempt) -> Mapping[str, Outcome]:
        names = attempt.request.names
        failed = {name: Outcome(reason=reason) for name, reason in attempt.dropped.items()}
        if len(failed) == len(names):
            return failed
        reference = self._restated_reference(attempt)
        failed = _errors_by_slot(self._compile(source, names, reference), attempt) | failed
        if len(failed) == len(names):
            return failed
        judged = self._stages.judge(attempt.request, reference, self._checking_s)
        return self._confirmed(dict(zip(names, judged, strict=True)) | failed, reference)

    def _restated_reference(self, attempt: Attempt) -> bytes:
        try:
            return self._stages.reference(attempt.reference)
        except HostError:
            raise
        except JudgeError:
            self._require_healthy_host()
            raise Rejection("Lean does not accept the task's statement as spelt here") from None

    def _compile(self, source: Source, names: tuple[str, ...], reference: bytes) -> Report:
        try:
            report = self._stages.compile(source.text, names, reference, self._compiling_s)
        except Stopped as error:
            if error.status == "crash":
                self._require_healthy_host()
            raise
        if not report.imported:
            self._require_healthy_host()
            raise Rejection(str(report.errors[0]) if report.errors else "the imports fail")
        return report

    def _require_healthy_host(self) -> None:
        """For a failure that may be ours: if it is, the task's own file fails too."""
        self._stages.compile_reference(self._problem.reference)

    def _confirmed(self, outcomes: dict[str, Outcome], reference: bytes) -> dict[str, Outcome]:
        claims = sorted({claim for outcome in outcomes.values() for claim in outcome.native})
        results = self._stages.evaluate(claims, reference, self._checking_s) if claims else []
        fault_of = dict(zip(claims, results, strict=True))
        for name, outcome in outcomes.items():
            faults = [fault for claim in sorted(outcome.native) if (fault := fault_of[claim])]
            if faults:
                outcomes[name] = Outcome(reason=faults[0])
        return {
            name: msgspec.structs.replace(outcome, reason=shortened(outcome.reason))
            for name, outcome in outcomes.items()
        }


def _errors_by_slot(report: Report, attempt: Attempt) -> dict[str, Outcome]:
    """Lean's first error in each slot. One anywhere else rejects the file."""
    faults: dict[str, Outcome] = {}
    for error in sorted(report.errors, key=lambda error: error.line):
        name = next((name for name, lines in attempt.lines.items() if error.line in lines), None)
        if name is None:
            raise Rejection(str(error))
        faults.setdefault(name, Outcome(reason=str(error)))
    return faults
