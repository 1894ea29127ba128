"""Gives each stage of the judge program a fresh, confined process, and says who made it fail.

A warm process is a copy of a fork server that has loaded the imports. A cold one loads them itself.
"""

import os
import shutil
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO, TypeVar

import msgspec

from tcsexam_fast._base.errors import JudgeError
from tcsexam_fast._base.verdict import Status
from tcsexam_fast._host import hardware
from tcsexam_fast._host.fork_servers import ForkServer
from tcsexam_fast._host.local import MAX_TRIES, LocalExecutor
from tcsexam_fast._host.sandbox import SYSTEM_PATH, Job, Sandbox, Usage, open_answer

from . import limits
from .program import judge_program
from .toolchain import Toolchain

Result = TypeVar("Result")
Inputs = Mapping[str, bytes | Path]

_WORK_OF_STAGE = {
    "export": "compiling",
    "judge": "the kernel's replay",
    "evaluate": "repeating `native_decide`",
    "survey": "the survey of the library",
    "write": "writing the proof out",
}
_SAID = "said"
_MAX_RESULT_BYTES = 64 * hardware.MEGABYTE
_SHOWN_CHARACTERS = 1500
# Lean's start makes and frees millions of small objects. Without its own allocator it uses glibc's.
_MALLOC = "glibc.malloc.tcache_count=1024:glibc.malloc.top_pad=67108864:glibc.malloc.hugetlb=1"


class Stopped(Exception):
    """The submission brought a stage to an end without a result."""

    def __init__(self, status: Status, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class HostError(JudgeError):
    """A stage failed, and on a quiet and complete host it might not have."""


def shortened(text: str, length: int = _SHOWN_CHARACTERS) -> str:
    text = text.strip()
    return text if len(text) <= length else f"{text[:length]} ..."


@dataclass(frozen=True)
class Ended:
    """A stage that has run. Its files last until the next one starts."""

    usage: Usage
    work: str
    seconds: float
    folder: Path

    @property
    def succeeded(self) -> bool:
        return self.usage.ending == "exited" and self.usage.exit_code == 0

    @property
    def was_ready(self) -> bool:
        """Until a trusted stage says so, it has not read the submission."""
        return (self.folder / _SAID).stat().st_size > 0

    def output(self, name: str) -> BinaryIO:
        return open(open_answer(self.folder / name), "rb")

    def keep(self, name: str, target: Path) -> None:
        with self.output(name) as file, open(target, "wb") as kept:
            shutil.copyfileobj(file, kept)

    def result(self, kind: type[Result]) -> Result:
        with self.output("result.json") as file:
            return msgspec.json.decode(file.read(_MAX_RESULT_BYTES), type=kind)

    def failure(self) -> str:
        usage = self.usage
        if usage.ending == "timeout":
            return f"{self.work} took more than {self.seconds:g} s"
        if usage.ending.endswith("_limit"):
            return f"{self.work} passed the {usage.ending.replace('_', ' ')}"
        how = f"signal {usage.signal}" if usage.signal else f"exit status {usage.exit_code}"
        return f"{self.work} ended with {how}: {shortened(usage.stderr_tail)}".removesuffix(": ")


class Processes:
    """For one check, within a lease. `held` keeps the fork servers that it borrows."""

    def __init__(
        self, toolchain: Toolchain, host: LocalExecutor, sandbox: Sandbox, held: ExitStack
    ) -> None:
        self.toolchain, self.host, self.sandbox, self._held = toolchain, host, sandbox, held
        self.program = judge_program(toolchain, host, sandbox)
        self.library_identity = toolchain.library_identity()
        self.readable = (
            toolchain.prefix / "lib",
            toolchain.prefix / "bin" / "cadical",
            *toolchain.libraries,
            self.program.parent,
        )
        self._servers: dict[str, ForkServer] = {}

    def server(self, header: str) -> ForkServer:
        if header not in self._servers:
            borrowed = self.host.fork_server(self._job(header), self.library_identity)
            self._servers[header] = self._held.enter_context(borrowed)
        return self._servers[header]

    def run(
        self,
        stage: str,
        header: str,
        inputs: Inputs,
        seconds: float,
        *,
        is_cold: bool = False,
        doubt: Callable[[Ended], str | None] = lambda ended: None,
    ) -> Ended:
        """Returns a failure only if it is the submission's own doing.

        `doubt` says why a run that succeeded may have been disturbed all the same.
        """
        work = _WORK_OF_STAGE[stage]
        for _ in range(MAX_TRIES):
            ended = self._launch(stage, header, inputs, seconds, is_cold)
            usage = ended.usage
            if usage.ending == "not_executable":
                raise JudgeError(f"cannot run {self.program}; set TCSEXAM_CACHE to another folder")
            if usage.ending == "memory_limit" and (shortage := limits.memory_shortage()):
                raise HostError(f"{work} ran out of memory, but {shortage}")
            disturbance = (
                doubt(ended) if ended.succeeded else usage.disturbance or usage.hindrance()
            )
            if not disturbance:
                return ended
        raise HostError(f"{work} failed {MAX_TRIES} times on a disturbed host: {disturbance}")

    def _launch(
        self, stage: str, header: str, inputs: Inputs, seconds: float, is_cold: bool
    ) -> Ended:
        sandbox = self.sandbox if is_cold else self.server(header).sandbox
        sandbox.clear()
        for name, content in inputs.items():
            if isinstance(content, Path):
                shutil.copyfile(content, sandbox.input_dir / name)
            else:
                (sandbox.input_dir / name).write_bytes(content)
        inside, allowed = sandbox.inside, limits.for_seconds(seconds)
        arguments = [str(len(sandbox.cores)), stage, str(inside.input), str(inside.output)]
        said = None if stage == "export" else sandbox.output_dir / _SAID
        if is_cold:
            job = self._job(header)
            usage = sandbox.run(
                replace(job, argv=[*job.argv, *arguments], limits=allowed, stdout=said)
            )
        else:
            usage = self.server(header).run(arguments, allowed, said)
        return Ended(usage, _WORK_OF_STAGE[stage], seconds, sandbox.output_dir)

    def _job(self, header: str) -> Job:
        toolchain = self.toolchain
        environment = {
            "PATH": _joined(toolchain.prefix / "bin", *SYSTEM_PATH),
            "LEAN_PATH": _joined(*toolchain.libraries, toolchain.own_library),
            "LD_LIBRARY_PATH": _joined(
                self.program.parent, toolchain.own_library, toolchain.prefix / "lib"
            ),
            "GLIBC_TUNABLES": _MALLOC,
        }
        allowed, app = limits.for_seconds(limits.PREPARATION_S), self.host.new_folder("empty")
        return Job([self.program, header], environment, app, allowed, readable=self.readable)


def _joined(*folders: str | Path) -> str:
    return os.pathsep.join(map(str, folders))
