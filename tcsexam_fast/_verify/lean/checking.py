"""The course of one check of a Lean file.

1. The task is prepared first, so that a missing toolchain or library can never look like a zero.
2. Upstream's rules are applied to the text.
3. The file is compiled, and its declarations are exported. Nothing from this stage is believed.
4. The judge replays them, and says which statements are proved.
5. What those proofs owe to `native_decide` is evaluated again.
6. For a proof that earns a flag, the last two steps are repeated in cold processes, and it is
   written out for outside kernels.
"""

import codecs
import dataclasses
import shutil
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import TypeVar

import msgspec

from tcsexam_fast._base import cache, digests, files
from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.options import CheckOptions
from tcsexam_fast._base.verdict import Diagnostic, Verdict
from tcsexam_fast._base.writing import callers_file
from tcsexam_fast._host.local import LocalExecutor
from tcsexam_fast._host.sandbox import exposes
from tcsexam_fast._native import Cancellation, Rejection

from . import limits, outside_kernels, toolchain
from .headers import header_of
from .lexing import Source
from .problem import Attempt, Outcome, Problem
from .processes import HostError, Processes, Stopped, shortened
from .proofs import Proofs
from .stages import Report, Stages, as_reason, place_of
from .statements import Statement, StatementTask
from .task import LeanTask

Result = TypeVar("Result")

_EXPORTS = "lean-exports"
_MAX_EXPORTS_BYTES = 4 << 30
_DIAGNOSTIC_CHARACTERS = 10_000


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

    def verdict(problem: Problem, stages: Stages) -> Verdict:
        return _Check(task, problem, stages, options, apply_rules).verdict(text)

    try:
        text = _read(submission)
        return with_stages(task, options, cancel, verdict)
    except (JudgeError, OSError) as error:
        return Verdict("judge_failed", reason=str(error))


def with_stages(
    task: LeanTask,
    options: CheckOptions,
    cancel: Cancellation | None,
    work: Callable[[Problem, Stages], Result],
) -> Result:
    problem = load_problem(task)
    lean = toolchain.find(task, problem.reference.text, options.lean_project)
    with LocalExecutor(no_sandbox=options.no_sandbox, cancel=cancel) as host:

        def leased() -> Result:
            with host.lease(len(host.cores)) as sandbox, ExitStack() as held:
                processes = Processes(lean, host, sandbox, held)
                _require_hidden_solution(task, processes, options)
                return work(problem, Stages(processes, header_of(Source(problem.reference.text))))

        return host.call(leased)


def load_problem(task: LeanTask) -> Problem:
    try:
        Source(task.reference())
        if isinstance(task, StatementTask):
            return Statement(task)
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


def _require_hidden_solution(task: LeanTask, processes: Processes, options: CheckOptions) -> None:
    solution = task.folder / "solution"
    if not options.no_sandbox and solution.exists() and exposes(solution, processes.readable):
        raise InputError(f"a submission could read {solution}; move the task elsewhere")


class _Check:
    def __init__(
        self,
        task: LeanTask,
        problem: Problem,
        stages: Stages,
        options: CheckOptions,
        apply_rules: bool,
    ) -> None:
        self._task, self._problem, self._stages = task, problem, stages
        self._apply_rules, self._export = apply_rules, options.kernel_export
        self._compiling_s = options.time_limit or problem.time_limit
        self._checking_s = limits.checking_seconds(self._compiling_s, options.budget)
        self._diagnostics: tuple[Diagnostic, ...] = ()

    def verdict(self, text: str | Rejection) -> Verdict:
        self._stages.reference(self._problem.reference)
        try:
            if isinstance(text, Rejection):
                raise text
            verdict = self._judged(Source(text))
        except Rejection as error:
            verdict = Verdict("invalid", reason=str(error), reward=0.0)
        except Stopped as error:
            verdict = Verdict(error.status, reason=str(error), reward=0.0)
        if verdict.ok or not self._diagnostics:
            return verdict
        return dataclasses.replace(verdict, diagnostics=self._diagnostics)

    def _judged(self, source: Source) -> Verdict:
        attempt = self._problem.read(source, apply_rules=self._apply_rules)
        names, reference = attempt.request.names, self._restated_reference(attempt)
        failed = {name: Outcome(reason=reason) for name, reason in attempt.dropped.items()}
        try:
            report = self._compile(attempt.text or source.text, attempt, reference)
            failed = _errors_by_slot(report, attempt) | failed
        except (Rejection, Stopped):
            if len(failed) < len(names):  # Else it was compiled only for its goals.
                raise
        if len(failed) == len(names):
            return self._problem.verdict(source, failed)
        outcomes = self._outcomes(attempt, reference, failed, is_cold=False)
        verdict = self._problem.verdict(source, outcomes)
        is_flagged = self._task.track == "open" or verdict.milestone == "record_broken"
        if not verdict.ok or not (is_flagged or self._export):
            return verdict
        if self._outcomes(attempt, reference, failed, is_cold=True) != outcomes:
            raise JudgeError("a second check, in a cold process, does not agree with the first")
        return dataclasses.replace(verdict, second_check=self._written_out(outcomes, reference))

    def _outcomes(
        self, attempt: Attempt, reference: bytes, failed: Mapping[str, Outcome], *, is_cold: bool
    ) -> dict[str, Outcome]:
        stages, seconds = self._stages, self._checking_s
        judged = stages.judge(attempt.request, reference, seconds, is_cold)
        outcomes = {**dict(zip(attempt.request.names, judged, strict=True)), **failed}
        claims = sorted({claim for outcome in outcomes.values() for claim in outcome.native})
        results = stages.evaluate(claims, reference, seconds, is_cold) if claims else []
        fault_of = dict(zip(claims, results, strict=True))
        for name, outcome in outcomes.items():
            faults = [fault for claim in sorted(outcome.native) if (fault := fault_of[claim])]
            if faults:
                outcomes[name] = Outcome(reason=faults[0])
        return {
            name: msgspec.structs.replace(outcome, reason=shortened(outcome.reason))
            for name, outcome in outcomes.items()
        }

    def _written_out(self, outcomes: Mapping[str, Outcome], reference: bytes) -> str:
        processes, said = self._stages.processes, ["a cold process confirms it"]
        folder = processes.host.new_folder("export")
        export = folder / "proof.ndjson"
        proved = [name for name, outcome in outcomes.items() if outcome.proved]
        try:
            self._stages.write(proved, reference, self._checking_s, export)
        except Stopped as error:
            if self._export:
                raise
            return f"{said[0]}; {error}"
        has_claims = any(outcome.native for outcome in outcomes.values())
        if self._export:
            with callers_file(self._export) as file:
                shutil.copyfile(export, file)
        else:
            exports, name = cache.folder(_EXPORTS), digests.of_file(export)[:16]
            cache.evict(exports, _MAX_EXPORTS_BYTES)
            cache.made_once(
                exports / name / export.name,
                lambda draft: shutil.copyfile(export, draft),
                processes.host.stop,
            )
            said.append(f"it is written to {_EXPORTS}/{name}/{export.name} in the cache")
        said += outside_kernels.verdicts(processes, export, has_claims, self._checking_s)
        return "; ".join(said)

    def _restated_reference(self, attempt: Attempt) -> bytes:
        try:
            return self._stages.reference(attempt.reference)
        except HostError:
            raise
        except JudgeError:
            self._require_healthy_host()
            raise Rejection("Lean does not accept the task's statement as spelt here") from None

    def _compile(self, text: str, attempt: Attempt, reference: bytes) -> Report:
        try:
            report = self._stages.compile(text, attempt.request.names, reference, self._compiling_s)
        except Stopped as error:
            if error.status == "crash":
                self._require_healthy_host()
            raise
        self._diagnostics = tuple(
            dataclasses.replace(
                each,
                line=max(each.line - attempt.lines_added, 1),
                column=max(each.column - attempt.columns_added, 0)
                * (each.line > attempt.lines_added),
                text=shortened(each.text, _DIAGNOSTIC_CHARACTERS),
            )
            for each in sorted(dict.fromkeys(report.diagnostics), key=place_of)
        )
        report = msgspec.structs.replace(report, diagnostics=self._diagnostics)
        if not report.imported:
            self._require_healthy_host()
            raise Rejection(as_reason(report.errors[0]) if report.errors else "the imports fail")
        return report

    def _require_healthy_host(self) -> None:
        """For a failure that may be ours: if it is, the task's own file fails too."""
        self._stages.compile_reference(self._problem.reference)


def _errors_by_slot(report: Report, attempt: Attempt) -> dict[str, Outcome]:
    """Lean's first error in each slot. One anywhere else rejects the file."""
    faults: dict[str, Outcome] = {}
    for error in report.errors:
        name = next((name for name, lines in attempt.lines.items() if error.line in lines), None)
        if name is None:
            raise Rejection(as_reason(error))
        faults.setdefault(name, Outcome(reason=as_reason(error)))
    return faults
