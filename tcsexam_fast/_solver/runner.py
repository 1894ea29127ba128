"""Runs one built solver on one instance, and checks what it left."""

import dataclasses
import functools
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from tcsexam_fast._base import files
from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.options import RunOptions
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._host.executor import Executor, HostUnfit
from tcsexam_fast._host.local import LocalExecutor
from tcsexam_fast._host.sandbox import Job, Limits, NotAFile, Sandbox, Usage, open_answer
from tcsexam_fast._native import Control, Rejection, Text
from tcsexam_fast._runs.answers import Packed, pack
from tcsexam_fast._verify.answers import checking
from tcsexam_fast._verify.answers.graders import Checker
from tcsexam_fast._verify.answers.invocation import answers_on_stdout, deadlines, invocation
from tcsexam_fast._verify.answers.task import STDOUT, Pass, SolverTask

from .build import BuildJob, Program
from .endings import NO_ROOM, PassResult, combined_verdict, pass_verdict
from .instances import Member, read_member

SEED_VARIABLE = "TCSEXAM_SEED"
STDERR = "stderr"

_STDERR_LETTERS = 1000
_MAX_KEPT_FAILURE_BYTES = 16 << 20
# Scores are computed in doubles, and must stay finite.
_MAX_VALUE = 1e150


@dataclass(frozen=True, slots=True)
class Conditions:
    """What all the runs on one instance set share."""

    cores: int
    memory_mb: int
    limit_s: float
    """For one instance."""
    budget: float
    seed: int = 1

    @classmethod
    def of(cls, task: SolverTask, options: RunOptions, executor: Executor) -> Self:
        return cls(
            executor.cores_for(task.run.cores),
            executor.memory_for(task.run.memory_mb, task.run.cores),
            task.limit_in_force_s(options.time_limit),
            options.budget,
        )


@dataclass(frozen=True, slots=True)
class RunResult:
    member: Member
    verdict: Verdict
    passes: Sequence[PassResult] = ()
    answers: Mapping[str, Packed] = field(default_factory=dict)
    """By their paths within the grading's folder."""


@dataclass(frozen=True, slots=True)
class RunJob:
    build: BuildJob
    conditions: Conditions
    member: Member
    paths: Sequence[Path]
    """The instance's files."""
    limit_s: float
    """In a pool, all the time that is left."""
    keeps_answers: bool = False
    keeps_streams: bool = False
    """Whether the result's answers are all that it wrote, with standard output and error."""

    @property
    def cores(self) -> int:
        return self.conditions.cores

    @property
    def memory_mb(self) -> int:
        return self.conditions.memory_mb

    @property
    def group(self) -> str:
        return self.build.group

    @property
    def is_sticky(self) -> bool:
        return self.build.task.time.pool

    def run(self, host: LocalExecutor) -> RunResult:
        program, task = self.build.on(host).outcome, self.build.task
        if isinstance(program, Verdict):  # It did build elsewhere, so this is no zero.
            raise HostUnfit(f"the solver did not build there: {program.reason}")
        passes = []
        answers: dict[str, Packed] = {}
        try:
            for one_pass in task.time.passes:
                attempt = functools.partial(self._run_pass, host, program, one_pass)
                usage, (verdict, kept) = host.undisturbed(self.cores, self.memory_mb, attempt)
                limit_s, label = self.limit_s * one_pass.scale, one_pass.label
                passes.append(PassResult(label, limit_s, usage, bool(kept), verdict, host.node_id))
                answers |= kept
        except (JudgeError, InputError) as error:
            return self.failed(str(error))
        verdict = combined_verdict(task, passes, self.member.anchors)
        return RunResult(self.member, verdict, passes, answers)

    def failed(self, reason: str) -> RunResult:
        return RunResult(self.member, Verdict("judge_failed", reason=reason))

    def _run_pass(
        self, host: LocalExecutor, program: Program, one_pass: Pass, sandbox: Sandbox
    ) -> tuple[Usage, tuple[Verdict, dict[str, Packed]]]:
        task, member, limit_s = self.build.task, self.member, self.limit_s * one_pass.scale
        control = Control(self.conditions.budget, len(sandbox.cores), None, host.stop)
        sandbox.clear()
        checker, first_file = self._stage(sandbox, control)
        rules, inside = task.run, sandbox.inside
        call = invocation(task, member.name, one_pass, limit_s, inside.input, inside.output)
        outputs = [sandbox.output_dir / name for name in call.answer_files]
        for path in outputs if rules.answer_exists else ():
            os.close(os.open(path, os.O_WRONLY | os.O_CREAT, 0o666))
        term_s, kill_s = deadlines(task, limit_s)
        stdout = outputs[0] if answers_on_stdout(task) else None
        streams = host.new_folder("streams") if self.keeps_streams else None
        seed = {SEED_VARIABLE: str(self.conditions.seed)}
        usage = sandbox.run(
            Job(
                argv=[*program.argv, *call.arguments],
                environment=program.environment | seed | call.environment,
                app=program.app,
                limits=Limits(
                    wall_s=kill_s,
                    term_s=term_s,
                    fair_s=self.conditions.limit_s if task.time.pool else None,
                    memory_mb=self.memory_mb,
                    output_bytes=checking.answer_limit_bytes(task),
                    processes=rules.processes,
                ),
                stdin=first_file if rules.stdin else None,
                stdout=stdout or (streams and streams / STDOUT),
                stderr=streams and streams / STDERR,
                readable=program.readable,
                watched=program.watched,
                layout=program.layout,
            )
        )
        if len(usage.stderr_tail) > _STDERR_LETTERS:
            usage = dataclasses.replace(usage, stderr_tail=usage.stderr_tail[-_STDERR_LETTERS:])

        host.require_free_space()
        left = NO_ROOM if usage.ending == "disk_limit" else read_outputs(task, outputs)
        verdict = pass_verdict(
            task,
            usage,
            limit_s,
            member.anchors.best_known,
            lambda: check_outputs(task, checker, left, dict(member.params), control),
        )
        if streams:
            each = (read_outputs(task, [path]) for path in (*outputs, *streams.iterdir()))
            left = [text for read in each if not isinstance(read, Verdict) for text in read]
        elif isinstance(left, Verdict) or not (
            self.keeps_answers and _is_kept(left, usage, verdict)
        ):
            return usage, (verdict, {})
        label = one_pass.label
        kept = {answer_path(member, label, text.name): pack(memoryview(text)) for text in left}
        return usage, (verdict, kept)

    def _stage(self, sandbox: Sandbox, control: Control) -> tuple[Checker, Path]:
        """Parse the instance, so that a broken one costs no run, and lay it out as plain text."""
        task = self.build.task
        texts = read_member(self.member, self.paths)
        checker = checking.parse(task, texts, control)
        names = (pattern.format(name=self.member.name) for pattern in task.instance.files)
        staged = [sandbox.input_dir / name for name in names]
        for path, text in zip(staged, [checker.for_solver() or texts[0], *texts[1:]], strict=True):
            with open(path, "wb") as file:
                file.write(text)
        return checker, staged[0]


def answer_path(member: Member, label: str, file_name: str) -> str:
    return "/".join(filter(None, (member.key, label, file_name)))


def _is_kept(left: list[Text], usage: Usage, verdict: Verdict) -> bool:
    """Of a failure, only a small answer is worth its room."""
    may_count = verdict.status in ("ok", "undecided", "judge_failed") and not usage.disturbance
    return may_count or sum(map(len, left)) <= _MAX_KEPT_FAILURE_BYTES


def read_outputs(task: SolverTask, paths: Sequence[Path]) -> list[Text] | Verdict:
    """The answer and its attachments as they were left, or the verdict on what lies there."""
    texts = []
    for path in paths:
        try:
            descriptor = open_answer(path)
        except FileNotFoundError:
            return Verdict("invalid", reason=f"the solver left no file {path.name}")
        except NotAFile as error:
            return Verdict("invalid", reason=str(error))
        try:
            texts.append(Text.read(path.name, descriptor, checking.answer_limit_bytes(task)))
        except Rejection as error:
            return Verdict("invalid", reason=str(error))
        except MemoryError:
            return Verdict("undecided", reason=f"{path.name} does not fit into memory")
        finally:
            os.close(descriptor)
    return texts


def check_outputs(
    task: SolverTask,
    checker: Checker,
    left: list[Text] | Verdict,
    params: dict[str, str],
    control: Control,
) -> Verdict:
    if isinstance(left, Verdict):
        return left
    limit = checking.answer_limit_bytes(task)
    verdict = checking.judge(
        task,
        checker,
        lambda: [files.decode(text, limit) for text in left],
        params,
        control,
        allow_customary=False,
    )
    if verdict.value is not None and abs(verdict.value) > _MAX_VALUE:
        return Verdict("invalid", reason=f"the value lies beyond ±{_MAX_VALUE:g}")
    return verdict
