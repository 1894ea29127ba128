"""Runs a program that prints its witness or answer, built and confined as a solver is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._catalogue.task import Task
from tcsexam_fast._host.local import LocalExecutor
from tcsexam_fast._host.sandbox import HOST, Job, Limits, Sandbox, Usage
from tcsexam_fast._native import Cancellation, Text
from tcsexam_fast._solver.build import BuildJob, Program, build
from tcsexam_fast._solver.endings import pass_verdict
from tcsexam_fast._solver.feedback import build_feedback, verdict_feedback
from tcsexam_fast._solver.runner import read_outputs
from tcsexam_fast._solver.source import write_source
from tcsexam_fast._solver.submission import find_submission
from tcsexam_fast._verify.answers.checking import answer_limit_bytes
from tcsexam_fast._verify.answers.invocation import TIME_LIMIT_VARIABLE
from tcsexam_fast._verify.answers.task import (
    STDOUT,
    InstanceRules,
    RunRules,
    ScoringRules,
    SolverTask,
    TimeRules,
)

_DEFAULT_LIMIT_S = 60
_OUTPUT_MB = 64


@dataclass(frozen=True, slots=True)
class Printer:
    task: Task
    inputs: Sequence[bytes]
    """The files of an instance. Their paths are the arguments, and the first is standard input."""
    time_limit: float | None
    no_sandbox: bool

    def verdict(
        self,
        source: bytes,
        language: str | None,
        check: Callable[[bytes], Verdict],
        cancel: Cancellation | None,
    ) -> tuple[Verdict, str]:
        """The verdict on what the program prints, and feedback for its author."""
        rules = self._rules()
        with LocalExecutor(
            no_sandbox=self.no_sandbox, cancel=cancel, times_solvers=True
        ) as machine:
            path = write_source(source, language, machine.new_folder("source"))
            submission, app = find_submission(rules, path), machine.new_folder("app")
            built = machine.call(lambda: build(BuildJob(rules, submission, HOST), app, machine))
            if isinstance(program := built.outcome, Verdict):
                return program, build_feedback(program.reason, built.log)
            verdict, usage = machine.call(lambda: self._run(rules, program, machine, check))
        return verdict, verdict_feedback(verdict, usage.stderr_tail)

    def _rules(self) -> SolverTask:
        return SolverTask(
            id=self.task.id,
            folder=self.task.folder,
            title=self.task.title,
            track="solver",
            instance=InstanceRules(files=("{name}",)),
            run=RunRules(output_mb=_OUTPUT_MB),
            time=TimeRules(limit_s=_DEFAULT_LIMIT_S),
            scoring=ScoringRules(direction="max"),
        )

    def _run(
        self,
        rules: SolverTask,
        program: Program,
        machine: LocalExecutor,
        check: Callable[[bytes], Verdict],
    ) -> tuple[Verdict, Usage]:
        limit_s = rules.limit_in_force_s(self.time_limit)
        memory_mb = machine.memory_for(rules.run.memory_mb, rules.run.cores)

        def attempt(sandbox: Sandbox) -> tuple[Usage, list[Text] | Verdict]:
            sandbox.clear()
            names = [f"instance{position}" for position in range(len(self.inputs))]
            for name, content in zip(names, self.inputs, strict=True):
                (sandbox.input_dir / name).write_bytes(content)
            printed = sandbox.output_dir / STDOUT
            usage = sandbox.run(
                Job(
                    argv=[*program.argv, *(sandbox.inside.input / name for name in names)],
                    environment=program.environment | {TIME_LIMIT_VARIABLE: f"{limit_s:.3f}"},
                    app=program.app,
                    limits=Limits(
                        wall_s=limit_s,
                        memory_mb=memory_mb,
                        output_bytes=answer_limit_bytes(rules),
                        processes=rules.run.processes,
                    ),
                    stdin=sandbox.input_dir / names[0] if names else None,
                    stdout=printed,
                    readable=program.readable,
                    layout=program.layout,
                )
            )
            machine.require_free_space()
            return usage, read_outputs(rules, [printed])

        usage, left = machine.undisturbed(rules.run.cores, memory_mb, attempt)

        def check_output() -> Verdict:
            return left if isinstance(left, Verdict) else check(bytes(left[0]))

        return pass_verdict(rules, usage, limit_s, None, check_output), usage
