"""Keeps cvc5 in child processes, where it can be limited and killed.

Starting one takes far longer than an easy query, so idle workers are kept. A worker serves one
thread at a time, makes a new solver for each goal, and is ended after anything but a clean reply.
"""

import atexit
import json
import os
import select
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tcsexam_fast._base import forks
from tcsexam_fast._base.errors import JudgeError, missing_extra
from tcsexam_fast._host import hardware
from tcsexam_fast._native import Control, Undecided

RESOURCE_UNITS = 50_000_000
"""For each goal, as cvc5 counts work."""
CPU_SECONDS = 100
"""For each goal too, since cvc5 counts little of the work of its SAT solver."""
MEMORY_MB = 4096

_CHILD = Path(__file__).with_name("worker_child.py")
_POLL_MS = 10
_CHUNK_BYTES = 1 << 16
_MOST_BUDGET = 1e6


@dataclass(frozen=True, slots=True)
class Reply:
    outcome: Literal["proved", "refuted", "bad_answer", "bad_instance", "unknown"]
    detail: str
    worn: bool
    """Whether the worker has grown too large to keep."""


class _Worker:
    @forks.held_off()
    def __init__(self) -> None:
        search_path = [os.path.abspath(folder) for folder in sys.path if folder]
        # Nothing is written to the lifeline: the worker dies when it closes, even in mid-proof.
        lifeline, held = os.pipe()
        self._held = open(held, "wb", buffering=0)  # noqa: SIM115
        try:
            self.process = subprocess.Popen(
                [sys.executable, "-P", _CHILD, str(lifeline)],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                pass_fds=[lifeline],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(search_path)},
                cwd="/",
                process_group=0,
            )
        except OSError:
            self._held.close()
            raise
        finally:
            os.close(lifeline)
        assert self.process.stdin and self.process.stdout
        self._requests, self._replies = self.process.stdin, self.process.stdout
        os.set_blocking(self._requests.fileno(), False)
        _workers.add(self)

    def exchange(self, request: bytes, control: Control) -> bytes:
        """Sends the request, and returns the next line, or nothing if the worker has died."""
        unsent, reply = memoryview(request), b""
        poller = select.poll()
        poller.register(self._replies, select.POLLIN)
        poller.register(self._requests, select.POLLOUT if unsent else 0)
        while not reply.endswith(b"\n"):
            control.poll()
            events = dict(poller.poll(_POLL_MS))
            if self._replies.fileno() in events:
                if not (chunk := self._replies.read(_CHUNK_BYTES)):
                    return b""
                reply += chunk
            elif unsent and events:
                try:
                    unsent = unsent[self._requests.write(unsent) or 0 :]
                except BrokenPipeError:
                    return b""
                poller.modify(self._requests, select.POLLOUT if unsent else 0)
        return reply

    def let_go(self) -> None:
        _workers.discard(self)
        for stream in (self._requests, self._replies, self._held):
            stream.close()

    def end(self) -> int:
        self.process.kill()
        self.let_go()
        return self.process.wait()


# Each of these is changed only by single operations, which are atomic, so no lock can be left
# held across a fork.
_workers: set[_Worker] = set()
_idle: list[_Worker] = []


def prove(query: Mapping[str, object], control: Control) -> Reply:
    """Decide a query of csrc/sygus/query.h.

    Raises Undecided if cvc5 dies of it, and JudgeError if cvc5 cannot be started.
    """
    budget = min(control.budget, _MOST_BUDGET)
    memory_mb = int(min(MEMORY_MB * max(1, budget), max(MEMORY_MB, hardware.memory_mb())))
    limits = {
        "resource_units": max(1, int(RESOURCE_UNITS * budget)),
        "cpu_s": max(1, CPU_SECONDS * budget),
        "memory_bytes": memory_mb * hardware.MEGABYTE,
    }
    worker = _take_idle() or _start(control)
    try:
        line = worker.exchange(json.dumps({**query, **limits}).encode() + b"\n", control)
    except BaseException:
        worker.end()
        raise
    if not line:
        raise Undecided(
            f"cvc5 ended with status {worker.end()}, under limits of "
            f"{limits['cpu_s']:g} s of processor time and {memory_mb} MB"
        )
    reply = Reply(**json.loads(line))
    if reply.worn or len(_idle) >= len(hardware.usable_cores()):
        worker.end()
    else:
        _idle.append(worker)
    return reply


def _take_idle() -> _Worker | None:
    while True:
        try:
            worker = _idle.pop()
        except IndexError:
            return None
        if worker.process.poll() is None:
            return worker
        worker.end()


def _start(control: Control) -> _Worker:
    """The worker greets before it sees any answer, so a failure here is the host's."""
    try:
        worker = _Worker()
    except OSError as error:
        raise JudgeError(f"cvc5 could not be started: {error}") from None
    try:
        greeting = worker.exchange(b"", control).decode(errors="replace").strip()
        if greeting != "ready":
            need = f"the package cvc5 is needed ({greeting or 'it crashed'})"
            raise JudgeError(missing_extra(need, "sygus"))
    except BaseException:
        worker.end()
        raise
    return worker


@atexit.register
def end_idle_workers() -> None:
    while worker := _take_idle():
        worker.end()


def _disown_workers() -> None:
    """After a fork: the workers go on serving the parent alone."""
    _idle.clear()
    for worker in list(_workers):
        worker.let_go()
        worker.process.returncode = 0  # Not ours to wait for, or to signal.


os.register_at_fork(after_in_child=_disown_workers)
