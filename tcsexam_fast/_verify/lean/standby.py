"""A program that is started before its input exists, so that its start costs no waiting."""

import os
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import replace
from typing import Self

from tcsexam_fast._base.parallel import POLL_S
from tcsexam_fast._host.machine import Machine
from tcsexam_fast._host.sandbox import Job, Sandbox, Usage
from tcsexam_fast._native import Cancelled


class Standby:
    """A sandbox of its own on the cores of a lease. When it exits, its program is dead."""

    def __init__(self, machine: Machine, cores: tuple[int, ...]) -> None:
        self._machine = machine
        self._cores = cores

    def __enter__(self) -> Self:
        machine = self._machine
        self._pipe = machine.new_folder("standby") / "pipe"
        os.mkfifo(self._pipe)
        with ExitStack() as held:
            self.sandbox = held.enter_context(
                Sandbox(machine.protection, self._cores, machine.scratch)
            )
            # Open at both ends, it blocks nobody who opens it, and keeps a line until it is read.
            self._writer = held.enter_context(open(self._pipe, "r+b", buffering=0))
            self._thread = held.enter_context(ThreadPoolExecutor(1))
            held.callback(self.sandbox.cancel)
            self._held = held.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._held.close()

    def start(self, job: Job) -> None:
        """The program must wait for a line of standard input before it reads its input."""
        self._run: Future[Usage] = self._thread.submit(
            self.sandbox.run, replace(job, stdin=self._pipe)
        )

    def finish(self, seconds: float) -> Usage | None:
        """Lets the program go on. None if it is still running after so long."""
        self._writer.write(b"\n")
        deadline = time.monotonic() + seconds
        while not wait([self._run], POLL_S).done:
            if self._machine.stop.cancelled:
                raise Cancelled("cancelled")
            if time.monotonic() > deadline:
                return None
        return self._run.result()
