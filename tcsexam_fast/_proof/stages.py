"""Runs the three stages of the judge program, each in a fresh sandbox, and says whose fault a
failure is. Between two stages only the theory, a file of plain data, is carried over."""

import os
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import BinaryIO, TypeVar

import msgspec

from .. import _digests, _host
from .._errors import JudgeError
from .._machine import Machine
from .._native import Rejection
from .._sandbox import Job, NotAFile, Sandbox, Usage, open_answer
from .._verdict import Status
from . import limits
from .cache import cached
from .problem import Outcome, Reference, Request
from .program import judge_program
from .toolchain import Toolchain

Result = TypeVar("Result")

_RESULT = "result.json"
_THEORY = "theory"
_MAX_RESULT_BYTES = 64 * _host.MEGABYTE
_SHOWN_CHARACTERS = 1500
_WORK_OF_STAGE = {"judge": "the kernel's replay", "evaluate": "repeating `native_decide`"}
_STATUS_OF_LIMIT: dict[str, Status] = {
    "timeout": "timeout",
    "memory_limit": "memory_limit",
    "output_limit": "output_limit",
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
        self.readable = (toolchain.prefix / "lib", *toolchain.libraries, self._program.parent)

    def reference(self, reference: Reference) -> Path:
        """The reference's theory, from the cache if it is there."""

        def make(target: Path) -> None:
            self.compile_reference(reference)
            shutil.copyfile(self._theory, target)

        library = self._toolchain.library_identity()
        key = _digests.of_values(str(self._program), library, reference.text, reference.names)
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
        inside = self._sandbox.inside
        arguments = [inside.input / "Basic.lean", inside.output / _THEORY, inside.output / _RESULT]
        usage = self._run(["export", *arguments, *names], {"Basic.lean": text.encode()}, seconds)
        if usage.ending != "exited" or usage.exit_code != 0:
            status = _STATUS_OF_LIMIT.get(usage.ending, "crash")
            raise Stopped(status, f"compiling {_how_it_ended(usage, seconds)}")
        try:
            report = self._result(Report)
            if report.imported:
                with self._output(_THEORY) as theory, open(self._theory, "wb") as kept:
                    shutil.copyfileobj(theory, kept)
        except (FileNotFoundError, NotAFile, ValueError, msgspec.DecodeError, RecursionError):
            raise Rejection("Lean stopped without a result") from None
        return report

    def judge(self, request: Request, reference: Path, seconds: float) -> list[Outcome]:
        inputs = {"request": msgspec.json.encode(request), "reference": reference.read_bytes()}
        return self._check("judge", inputs, seconds, list[Outcome])

    def evaluate(self, claims: Sequence[int], seconds: float) -> list[str | None]:
        """For each claim of `native_decide`, None if it is confirmed, and else the reason."""
        inputs = {"claims": msgspec.json.encode(claims)}
        return self._check("evaluate", inputs, seconds, list[str | None])

    def _check(
        self, stage: str, inputs: Mapping[str, bytes], seconds: float, kind: type[Result]
    ) -> Result:
        inside = self._sandbox.inside
        arguments = [*(inside.input / name for name in (*inputs, _THEORY)), inside.output / _RESULT]
        said = self._sandbox.output_dir / "said"
        usage = self._run([stage, *arguments], {**inputs, _THEORY: self._theory}, seconds, said)
        if usage.ending == "exited" and usage.exit_code == 0:
            try:
                return self._result(kind)
            except msgspec.DecodeError:
                raise Stopped("undecided", f"{_WORK_OF_STAGE[stage]} said too much") from None
        reason = f"{_WORK_OF_STAGE[stage]} {_how_it_ended(usage, seconds)}"
        # Until it says that it is ready, the program has not acted on the submission.
        if usage.ending in ("exited", "signalled") and not said.stat().st_size:
            raise JudgeError(f"{reason}; check Lean's installation and the task's libraries")
        raise Stopped("undecided", reason)

    def _run(
        self,
        arguments: Sequence[str | Path],
        inputs: Mapping[str, bytes | Path],
        seconds: float,
        stdout: Path | None = None,
    ) -> Usage:
        self._sandbox.clear()
        for name, content in inputs.items():
            if isinstance(content, Path):
                shutil.copyfile(content, self._sandbox.input_dir / name)
            else:
                (self._sandbox.input_dir / name).write_bytes(content)
        toolchain = self._toolchain
        environment = {
            "LEAN_PATH": _joined(*toolchain.libraries, toolchain.own_library),
            "LD_LIBRARY_PATH": _joined(toolchain.own_library, toolchain.prefix / "lib"),
            "LEAN_NUM_THREADS": str(len(self._sandbox.cores)),
        }
        job = Job(
            [self._program, *arguments],
            environment,
            self._empty,
            limits.for_seconds(seconds),
            stdout=stdout,
            readable=self.readable,
        )
        usage = self._sandbox.run(job)
        if usage.ending == "not_executable":
            raise JudgeError(f"cannot run {self._program}; set TCSEXAM_CACHE to another folder")
        return usage

    def _output(self, name: str) -> BinaryIO:
        return open(open_answer(self._sandbox.output_dir / name), "rb")

    def _result(self, kind: type[Result]) -> Result:
        with self._output(_RESULT) as file:
            return msgspec.json.decode(file.read(_MAX_RESULT_BYTES), type=kind)


def _joined(*folders: Path) -> str:
    return os.pathsep.join(map(str, folders))


def _how_it_ended(usage: Usage, seconds: float) -> str:
    if usage.ending == "timeout":
        return f"took more than {seconds:g} s"
    if usage.ending.endswith("_limit"):
        return f"passed the {usage.ending.replace('_', ' ')}"
    how = f"signal {usage.signal}" if usage.signal else f"exit status {usage.exit_code}"
    return f"ended with {how}: {shortened(usage.stderr_tail)}".removesuffix(": ")
