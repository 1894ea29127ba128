"""Runs the three stages of the judge program, each in a fresh sandbox, and says whose fault a
failure is. Between two stages only the theory, a file of plain data, is carried over.
"""

import os
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import BinaryIO, TypeVar

import msgspec

from tcsexam_fast._base import cache, digests, json
from tcsexam_fast._base.errors import JudgeError
from tcsexam_fast._base.verdict import Status
from tcsexam_fast._host import hardware
from tcsexam_fast._host.local import LocalExecutor
from tcsexam_fast._host.sandbox import SYSTEM_PATH, Job, NotAFile, Sandbox, Usage, open_answer
from tcsexam_fast._native import Rejection

from . import limits
from .problem import Outcome, Reference, Request
from .program import judge_program
from .toolchain import Toolchain

Result = TypeVar("Result")

_RESULT = "result.json"
_THEORY = "theory"
_SAID = "said"
_MAX_RESULT_BYTES = 64 * hardware.MEGABYTE
_SHOWN_CHARACTERS = 1500
_WORK_OF_STAGE = {
    "export": "compiling",
    "judge": "the kernel's replay",
    "evaluate": "repeating `native_decide`",
}
_NO_RESULT = (FileNotFoundError, NotAFile, ValueError, msgspec.DecodeError, RecursionError)
_ATTEMPTS = 3
# `bv_decide` gives its solver ten seconds by the clock, so a busy host can make a proof fail.
_SOLVER_TIMEOUT = "The SAT solver timed out"
_MAX_LOST_SHARE = 0.2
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


class HostError(JudgeError):
    """A stage failed, and on a quiet and complete host it might not have."""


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
    def __init__(self, toolchain: Toolchain, host: LocalExecutor, sandbox: Sandbox) -> None:
        self._toolchain = toolchain
        self._sandbox = sandbox
        self._program = judge_program(toolchain, host, sandbox)
        self._empty = host.new_folder("empty")
        self._theory = host.new_folder("kept") / _THEORY
        self.readable = (
            toolchain.prefix / "lib",
            toolchain.prefix / "bin" / "cadical",
            *toolchain.libraries,
            self._program.parent,
        )

    def reference(self, reference: Reference) -> bytes:
        """The reference's theory, from the cache if it is there."""
        library = self._toolchain.library_identity()
        key = digests.of_values(str(self._program), library, reference.text, reference.names)
        if (theory := cache.get(bytes, [key]).get(key)) is None:
            self.compile_reference(reference)
            theory = self._theory.read_bytes()
            cache.put({key: theory})
        return theory

    def compile_reference(self, reference: Reference) -> None:
        try:
            report = self.compile(reference.text, reference.names, None, limits.PREPARATION_S)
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

    def compile(
        self, text: str, names: Sequence[str], reference: bytes | None, seconds: float
    ) -> Report:
        """Keeps the theory for the later stages. With no `reference`, the text is one."""
        sandbox, inside = self._sandbox, self._sandbox.inside
        inputs = {"Basic.lean": text.encode(), "reference": reference or b""}
        arguments = [inside.input / "Basic.lean", inside.output / _THEORY, inside.output / _RESULT]
        given = inside.input / "reference" if reference else ""
        usage = self._run("export", [*arguments, given, *names], inputs, seconds)
        if not _succeeded(usage):
            status = _STATUS_OF_LIMIT.get(usage.ending, "crash")
            raise Stopped(status, f"compiling {_how_it_ended(usage, seconds)}")
        try:
            report = _result(sandbox, Report)
            if report.imported:
                with _output(sandbox, _THEORY) as theory, open(self._theory, "wb") as kept:
                    shutil.copyfileobj(theory, kept)
        except _NO_RESULT:
            raise Rejection("Lean stopped without a result") from None
        return report

    def judge(self, request: Request, reference: bytes, seconds: float) -> list[Outcome]:
        return self._check("judge", request, reference, seconds, list[Outcome])

    def evaluate(self, claims: Sequence[int], reference: bytes, seconds: float) -> list[str | None]:
        """For each claim of `native_decide`, None if it is confirmed, and else the reason."""
        return self._check("evaluate", claims, reference, seconds, list[str | None])

    def _check(
        self, stage: str, request: object, reference: bytes, seconds: float, kind: type[Result]
    ) -> Result:
        sandbox, inside, work = self._sandbox, self._sandbox.inside, _WORK_OF_STAGE[stage]
        inputs: dict[str, bytes | Path] = {
            "reference": reference,
            "request": json.compact(request).encode(),
            _THEORY: self._theory,
        }
        arguments = [*(inside.input / name for name in inputs), inside.output / _RESULT]
        usage = self._run(stage, arguments, inputs, seconds)
        if _succeeded(usage):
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

    def _run(
        self,
        stage: str,
        arguments: Sequence[str | Path],
        inputs: Mapping[str, bytes | Path],
        seconds: float,
    ) -> Usage:
        """Returns a failure only if it is the submission's own doing."""
        sandbox, work = self._sandbox, _WORK_OF_STAGE[stage]
        said = None if stage == "export" else sandbox.output_dir / _SAID
        for _ in range(_ATTEMPTS):
            sandbox.clear()
            for name, content in inputs.items():
                if isinstance(content, Path):
                    shutil.copyfile(content, sandbox.input_dir / name)
                else:
                    (sandbox.input_dir / name).write_bytes(content)
            usage = sandbox.run(self._job([stage, *arguments], seconds, said))
            if usage.ending == "not_executable":
                raise JudgeError(f"cannot run {self._program}; set TCSEXAM_CACHE to another folder")
            if usage.ending == "memory_limit" and (shortage := limits.memory_shortage()):
                raise HostError(f"{work} ran out of memory, but {shortage}")
            if not (disturbance := self._disturbance(stage, usage)):
                return usage
        raise HostError(f"{work} failed {_ATTEMPTS} times on a disturbed host: {disturbance}")

    def _disturbance(self, stage: str, usage: Usage) -> str | None:
        if not _succeeded(usage):
            return usage.disturbance or usage.hindrance()
        if stage != "export" or usage.lost_s <= _MAX_LOST_SHARE * usage.wall_s:
            return None
        try:
            errors = _result(self._sandbox, Report).errors
        except _NO_RESULT:
            return None
        if any(error.text.startswith(_SOLVER_TIMEOUT) for error in errors):
            return f"`bv_decide` timed out while others had its cores for {usage.lost_s:.1f} s"
        return None

    def _job(self, arguments: Sequence[str | Path], seconds: float, stdout: Path | None) -> Job:
        toolchain = self._toolchain
        environment = {
            "PATH": _joined(toolchain.prefix / "bin", *SYSTEM_PATH),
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


def _succeeded(usage: Usage) -> bool:
    return usage.ending == "exited" and usage.exit_code == 0


def _output(sandbox: Sandbox, name: str) -> BinaryIO:
    return open(open_answer(sandbox.output_dir / name), "rb")


def _result(sandbox: Sandbox, kind: type[Result]) -> Result:
    with _output(sandbox, _RESULT) as file:
        return msgspec.json.decode(file.read(_MAX_RESULT_BYTES), type=kind)


def _joined(*folders: str | Path) -> str:
    return os.pathsep.join(map(str, folders))


def _how_it_ended(usage: Usage, seconds: float) -> str:
    if usage.ending == "timeout":
        return f"took more than {seconds:g} s"
    if usage.ending.endswith("_limit"):
        return f"passed the {usage.ending.replace('_', ' ')}"
    how = f"signal {usage.signal}" if usage.signal else f"exit status {usage.exit_code}"
    return f"ended with {how}: {shortened(usage.stderr_tail)}".removesuffix(": ")
