"""Runs one built solver on one instance, and checks what it left."""

import dataclasses
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tcsexam_fast._base import files
from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._host.machine import Machine
from tcsexam_fast._host.sandbox import Job, Limits, NotAFile, Sandbox, open_answer
from tcsexam_fast._native import Control, Rejection, Text
from tcsexam_fast._verify.answers import checking
from tcsexam_fast._verify.answers.graders import Checker
from tcsexam_fast._verify.answers.invocation import answers_on_stdout, deadlines, invocation
from tcsexam_fast._verify.answers.task import Pass, SolverTask

from .build import Program
from .endings import NO_ROOM, PassResult, combined_verdict, pass_verdict
from .instances import Member

_STDERR_LETTERS = 1000
_LARGEST_KEPT_FAILURE_BYTES = 16 << 20
# Scores are computed in doubles, and must stay finite.
_LARGEST_VALUE = 1e150


@dataclass(frozen=True, slots=True)
class Runner:
    task: SolverTask
    folder: Path
    """Where the instances lie."""
    program: Program
    machine: Machine
    memory_mb: int
    budget: float

    def run(
        self, member: Member, limit_s: float, keep_in: Path | None
    ) -> tuple[Verdict, list[PassResult]]:
        """`keep_in` is a folder for copies of the answers."""
        with self.machine.lease(self.task.run.cores) as sandbox:
            try:
                passes = self._run_passes(sandbox, member, limit_s, keep_in)
            except (JudgeError, InputError) as error:
                return Verdict("judge_failed", reason=str(error)), []
        return combined_verdict(self.task, passes, member.anchors), passes

    def _run_passes(
        self, sandbox: Sandbox, member: Member, limit_s: float, keep_in: Path | None
    ) -> list[PassResult]:
        passes = []
        for one_pass in self.task.time.passes:
            sandbox.clear()
            checker = self._stage(sandbox, member)
            scaled_s = limit_s * one_pass.scale
            passes.append(self._run_pass(sandbox, member, checker, one_pass, scaled_s, keep_in))
        return passes

    def _stage(self, sandbox: Sandbox, member: Member) -> Checker:
        """Parse the instance, so that a broken one costs no run, and lay it out as plain text."""
        texts = checking.read_instance(self.task, tuple(self.folder / f for f in member.files))
        checker = checking.parse(self.task, texts, Control(self.budget, 1, None, self.machine.stop))
        contents = [checker.for_solver() or texts[0], *texts[1:]]
        for pattern, content in zip(self.task.instance.files, contents, strict=True):
            (sandbox.input_dir / pattern.format(name=member.name)).write_bytes(content)
        return checker

    def _run_pass(
        self,
        sandbox: Sandbox,
        member: Member,
        checker: Checker,
        one_pass: Pass,
        limit_s: float,
        keep_in: Path | None,
    ) -> PassResult:
        task, rules = self.task, self.task.run
        inside = sandbox.inside
        call = invocation(task, member.name, one_pass, limit_s, inside.input, inside.output)
        outputs = [sandbox.output_dir / name for name in call.answer_files]
        for path in outputs if rules.answer_exists else ():
            path.touch()
        term_s, kill_s = deadlines(task, limit_s)
        first_file = sandbox.input_dir / task.instance.files[0].format(name=member.name)
        usage = sandbox.run(
            Job(
                argv=[*self.program.argv, *call.arguments],
                environment=self.program.environment | call.environment,
                app=self.program.app,
                limits=Limits(
                    wall_s=kill_s,
                    term_s=term_s,
                    memory_mb=self.memory_mb,
                    output_bytes=checking.answer_limit_bytes(task),
                    processes=rules.processes,
                ),
                stdin=first_file if rules.stdin else None,
                stdout=outputs[0] if answers_on_stdout(task) else None,
                readable=self.program.readable,
            )
        )
        usage = dataclasses.replace(usage, stderr_tail=usage.stderr_tail[-_STDERR_LETTERS:])

        self.machine.require_free_space()
        left = NO_ROOM if usage.ending == "disk_limit" else read_outputs(task, outputs)
        control = Control(self.budget, len(sandbox.cores), None, self.machine.stop)
        verdict = pass_verdict(
            task,
            usage,
            limit_s,
            member.anchors.best_known,
            lambda: check_outputs(task, checker, left, dict(member.params), control),
        )
        is_kept = keep_in is not None and _keep(left, verdict, keep_in / one_pass.label)
        return PassResult(one_pass.label, limit_s, usage, is_kept, verdict)


def _keep(left: list[Text] | Verdict, verdict: Verdict, folder: Path) -> bool:
    """Store the answer, unless it is a large failure: a runaway solver must not fill the disk."""
    if isinstance(left, Verdict):
        return False
    may_count = verdict.status in ("ok", "undecided", "judge_failed")
    if not may_count and sum(len(memoryview(text)) for text in left) > _LARGEST_KEPT_FAILURE_BYTES:
        return False
    folder.mkdir(parents=True, exist_ok=True)
    for text in left:
        (folder / text.name).write_bytes(text)
    return True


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
    if verdict.value is not None and abs(verdict.value) > _LARGEST_VALUE:
        return Verdict("invalid", reason=f"the value lies beyond ±{_LARGEST_VALUE:g}")
    return verdict
