"""Runs the three stages of the judge program, each in a fresh sandbox, and says whose fault a
failure is. Between two stages only the theory, a file of plain data, is carried over.

The two stages that check spend most of their time on imports, which are the reference's. Where
there is a core to spare, they do that while the file is compiled.
"""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

import msgspec

from tcsexam_fast._base import digests
from tcsexam_fast._base.errors import JudgeError
from tcsexam_fast._base.verdict import Status
from tcsexam_fast._host import hardware
from tcsexam_fast._host.machine import Machine
from tcsexam_fast._host.sandbox import Job, NotAFile, Sandbox, Usage, open_answer
from tcsexam_fast._native import Rejection

from . import limits
from .cache import cached
from .problem import Outcome, Reference, Request
from .program import judge_program
from .standby import Standby
from .toolchain import Toolchain

Result = TypeVar("Result")

_RESULT = "result.json"
_THEORY = "theory"
_SAID = "said"
_MAX_RESULT_BYTES = 64 * hardware.MEGABYTE
_SHOWN_CHARACTERS = 1500
_WORK_OF_STAGE = {"judge": "the kernel's replay", "evaluate": "repeating `native_decide`"}
# Lean's start makes and frees millions of small objects. Without its own allocator it uses glibc's.
_MALLOC = "glibc.malloc.tcache_count=1024:glibc.malloc.top_pad=67108864"
_STATUS_OF_LIMIT: dict[str, Status] = {
    "timeout": "timeout",
    "memory_limit": "memory_limit",
    "output_limit": "output_limit",
    "disk_limit": "undecided",
}


class Stopped(Exception):
    """The submission brought a stage to an end without a result."""

    def __init__(self, status: Status, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class Message(msgspec.Struct, frozen=True):
    line: int
    text: str

    def __str__(self) -> str:
        return f"line {self.line}: {shortened(self.text)}"


class Report(msgspec.Struct, frozen=True):
    """What compiling says of itself. A submission can forge it."""

    errors: tuple[Message, ...]
    imported: bool
    missing: tuple[str, ...] = ()


def shortened(text: str) -> str:
    text = text.strip()
    return text if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]} ..."


class Stages:
    def __init__(self, toolchain: Toolchain, machine: Machine, sandbox: Sandbox) -> None:
        self._toolchain = toolchain
        self._machine = machine
        self._sandbox = sandbox
        self._program = judge_program(toolchain, machine, sandbox)
        self._empty = machine.new_folder("empty")
        self._theory = machine.new_folder("kept") / _THEORY
        self._early: dict[str, Standby] = {}
        self.readable = (toolchain.prefix / "lib", *toolchain.libraries, self._program.parent)

    def reference(self, reference: Reference) -> Path:
        """The reference's theory, from the cache if it is there."""

        def make(target: Path) -> None:
            self.compile_reference(reference)
            shutil.copyfile(self._theory, target)

        library = self._toolchain.library_identity()
        key = digests.of_values(str(self._program), library, reference.text, reference.names)
        return cached(f"references/{key}", make, self._machine.stop)

    def compile_reference(self, reference: Reference) -> None:
        try:
            report = self.compile(reference.text, reference.names, limits.PREPARATION_S)
        except (Stopped, Rejection) as error:
            raise JudgeError(f"the task's reference does not compile: {error}") from None
        if report.errors:
            raise JudgeError(
                f"the task's reference does not compile with the Lean in {self._toolchain.prefix}; "
                "use the task's own version of Lean, and build its libraries with that: "
                f"{report.errors[0]}"
            )
        if report.missing:
            raise JudgeError(f"the task's reference has no theorem `{report.missing[0]}`")

    def compile(self, text: str, names: Sequence[str], seconds: float) -> Report:
        """Keeps the theory for the later stages."""
        sandbox, inside = self._sandbox, self._sandbox.inside
        sandbox.clear()
        (sandbox.input_dir / "Basic.lean").write_bytes(text.encode())
        arguments = [inside.input / "Basic.lean", inside.output / _THEORY, inside.output / _RESULT]
        usage = sandbox.run(self._job(["export", *arguments, *names], seconds))
        if not self._succeeded(usage):
            status = _STATUS_OF_LIMIT.get(usage.ending, "crash")
            raise Stopped(status, f"compiling {_how_it_ended(usage, seconds)}")
        try:
            report = _result(sandbox, Report)
            if report.imported:
                with _output(sandbox, _THEORY) as theory, open(self._theory, "wb") as kept:
                    shutil.copyfileobj(theory, kept)
        except (FileNotFoundError, NotAFile, ValueError, msgspec.DecodeError, RecursionError):
            raise Rejection("Lean stopped without a result") from None
        return report

    @contextmanager
    def started_early(self, reference: Path, seconds: float, *, native: bool) -> Iterator[None]:
        """`seconds` is the most that all stages together can take."""
        wanted = ("judge", "evaluate") if native else ("judge",)
        with ExitStack() as held:
            held.callback(self._early.clear)
            for stage in wanted if len(self._sandbox.cores) > 1 else ():
                self._early[stage] = held.enter_context(self._started(stage, reference, seconds))
            yield

    def judge(self, request: Request, reference: Path, seconds: float) -> list[Outcome]:
        return self._check("judge", request, reference, seconds, list[Outcome])

    def evaluate(self, claims: Sequence[int], reference: Path, seconds: float) -> list[str | None]:
        """For each claim of `native_decide`, None if it is confirmed, and else the reason."""
        return self._check("evaluate", claims, reference, seconds, list[str | None])

    def _check(
        self, stage: str, request: object, reference: Path, seconds: float, kind: type[Result]
    ) -> Result:
        if early := self._early.pop(stage, None):
            # The submission ran beside this start, and may have left it no memory.
            with suppress(JudgeError):
                return self._finish(stage, early, request, seconds, kind)
        with self._started(stage, reference, seconds) as standby:
            return self._finish(stage, standby, request, seconds, kind)

    @contextmanager
    def _started(self, stage: str, reference: Path, seconds: float) -> Iterator[Standby]:
        with Standby(self._machine, self._sandbox.cores) as standby:
            sandbox, inside = standby.sandbox, standby.sandbox.inside
            shutil.copyfile(reference, sandbox.input_dir / "reference")
            inputs = [inside.input / name for name in ("reference", "request", _THEORY)]
            arguments: list[str | Path] = [stage, *inputs, inside.output / _RESULT]
            standby.start(self._job(arguments, seconds, sandbox.output_dir / _SAID))
            yield standby

    def _finish(
        self, stage: str, standby: Standby, request: object, seconds: float, kind: type[Result]
    ) -> Result:
        sandbox, work = standby.sandbox, _WORK_OF_STAGE[stage]
        (sandbox.input_dir / "request").write_bytes(msgspec.json.encode(request))
        shutil.copyfile(self._theory, sandbox.input_dir / _THEORY)
        usage = standby.finish(seconds)
        if usage is None:
            raise Stopped("undecided", f"{work} {_took_too_long(seconds)}")
        if self._succeeded(usage):
            try:
                return _result(sandbox, kind)
            except msgspec.DecodeError:
                raise Stopped("undecided", f"{work} said too much") from None
        reason = f"{work} {_how_it_ended(usage, seconds)}"
        # Until it says that it is ready, the program has not read the submission.
        was_ready = (sandbox.output_dir / _SAID).stat().st_size > 0
        if usage.ending in ("exited", "signalled") and not was_ready:
            raise JudgeError(f"{reason}; check Lean's installation and the task's libraries")
        raise Stopped("undecided", reason)

    def _job(
        self, arguments: Sequence[str | Path], seconds: float, stdout: Path | None = None
    ) -> Job:
        toolchain = self._toolchain
        environment = {
            "LEAN_PATH": _joined(*toolchain.libraries, toolchain.own_library),
            "LD_LIBRARY_PATH": _joined(toolchain.own_library, toolchain.prefix / "lib"),
            "LEAN_NUM_THREADS": str(len(self._sandbox.cores)),
            "GLIBC_TUNABLES": _MALLOC,
        }
        return Job(
            [self._program, *arguments],
            environment,
            self._empty,
            limits.for_seconds(seconds),
            stdout=stdout,
            readable=self.readable,
        )

    def _succeeded(self, usage: Usage) -> bool:
        if usage.ending == "not_executable":
            raise JudgeError(f"cannot run {self._program}; set TCSEXAM_CACHE to another folder")
        return usage.ending == "exited" and usage.exit_code == 0


def _output(sandbox: Sandbox, name: str) -> BinaryIO:
    return open(open_answer(sandbox.output_dir / name), "rb")


def _result(sandbox: Sandbox, kind: type[Result]) -> Result:
    with _output(sandbox, _RESULT) as file:
        return msgspec.json.decode(file.read(_MAX_RESULT_BYTES), type=kind)


def _joined(*folders: Path) -> str:
    return os.pathsep.join(map(str, folders))


def _took_too_long(seconds: float) -> str:
    return f"took more than {seconds:g} s"


def _how_it_ended(usage: Usage, seconds: float) -> str:
    if usage.ending == "timeout":
        return _took_too_long(seconds)
    if usage.ending.endswith("_limit"):
        return f"passed the {usage.ending.replace('_', ' ')}"
    how = f"signal {usage.signal}" if usage.signal else f"exit status {usage.exit_code}"
    return f"ended with {how}: {shortened(usage.stderr_tail)}".removesuffix(": ")
