"""Programs that load something costly once, and then do each job in a fresh, confined copy.

csrc/launcher/fork_server.h says why no job can reach another. A server has a sandbox to itself,
serves one thread at a time, and is kept for later calls of this process.
"""

import os
from collections.abc import Hashable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from . import hardware
from .idle import IdlePool
from .sandbox import Job, Limits, Protection, Sandbox, SandboxError, Usage
from .scratch import scratch_folder

MIN_IDLE_SERVERS = 4
"""So many are kept, or one for each core if that is more, within this share of the memory."""
IDLE_SHARE_OF_MEMORY = 0.25


class ForkServer:
    """The program serves if it gets only its own arguments, and does a job that follows them.

    It starts in an empty folder, whatever the job's `app`.
    """

    def __init__(self, key: object, protection: Protection, job: Job) -> None:
        self.key = key
        self.memory_mb = 0.0
        self.notes: Any = None
        """For the caller: what it has learnt about what this server has loaded."""
        with ExitStack() as cleanup:
            scratch = cleanup.enter_context(scratch_folder())
            self.sandbox = cleanup.enter_context(
                Sandbox(protection, hardware.usable_cores(), scratch)
            )
            (scratch / "empty").mkdir()
            self._cleanup = cleanup.pop_all()
        self._job, self._owner = replace(job, app=scratch / "empty"), os.getpid()
        self._is_serving, self._can_serve = False, True

    def run(self, arguments: Sequence[str], limits: Limits, stdout: Path | None) -> Usage:
        """A server that has died is replaced. A program that cannot serve is executed instead."""
        job = replace(self._job, limits=limits, stdout=stdout)
        copy = replace(job, argv=arguments, start="fork")
        if self._is_serving:
            try:
                if (usage := self.sandbox.run(copy)).ending != "no_server":
                    return usage
            except SandboxError:  # The launcher has died. If it does so again, the caller hears.
                pass
        if self._start() and (usage := self.sandbox.run(copy)).ending != "no_server":
            return usage
        self._is_serving = False
        return self.sandbox.run(replace(job, argv=[*job.argv, *arguments]))

    def _start(self) -> bool:
        if self._can_serve:
            usage = self.sandbox.run(replace(self._job, start="serve"))
            self._is_serving = usage.ending == "serving"
            self._can_serve = usage.ending != "no_server"  # It keeps a thread running.
            self.memory_mb = usage.peak_mb
        return self._is_serving

    def end(self) -> None:
        if os.getpid() == self._owner:
            self._cleanup.close()


def _is_too_many(idle: list[ForkServer]) -> bool:
    allowed_mb = hardware.memory_mb() * IDLE_SHARE_OF_MEMORY
    allowed = max(MIN_IDLE_SERVERS, os.cpu_count() or 1)
    return len(idle) > allowed or sum(server.memory_mb for server in idle) > allowed_mb


idle = IdlePool[ForkServer](_is_too_many)


@contextmanager
def borrowed(protection: Protection, job: Job, version: Hashable) -> Iterator[ForkServer]:
    """On the cores of the calling thread. `version` changes when the program must load again."""
    view = tuple(job.argv), tuple(job.environment.items()), tuple(job.readable)
    key = protection, view, job.limits, version
    found = next((each for each in idle if each.key == key and idle.claim(each)), None)
    if found and not found.sandbox.output_dir.is_dir():  # Somebody has tidied temporary files.
        found.end()
        found = None
    server = found or ForkServer(key, protection, job)
    server.sandbox.cores = tuple(hardware.usable_cores())
    try:
        yield server
        server.sandbox.clear()
    except BaseException:
        server.end()
        raise
    idle.put(server)
