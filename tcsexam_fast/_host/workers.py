"""Calls Python files in child processes, where they can be limited, killed, and can die alone.

Starting a process takes far longer than most calls, so idle workers are kept. A worker serves one
thread at a time. It is ended after anything but a clean reply, and it ends with its parent.
This is no sandbox: the files are trusted, and only what they are given is not.
"""

import os
import pickle
import select
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tcsexam_fast._base import forks
from tcsexam_fast._base.errors import JudgeError
from tcsexam_fast._base.places import PACKAGE
from tcsexam_fast._native import Control

from . import hardware
from .idle import IdlePool

MIN_IDLE_WORKERS = 16
"""So many idle workers are kept, or two for each core if that is more."""

_CHILD = Path(__file__).with_name("worker_child.py")
_POLL_MS = 10
_CHUNK_BYTES = 1 << 16
_LENGTH_BYTES = 8
_MAX_SECONDS = 1e8


class WorkerFailed(Exception):
    """The call raised an exception, exited, died or passed a limit. The message says which."""


@dataclass(frozen=True, slots=True)
class Program:
    """What a worker runs. Equal programs share their workers."""

    path: Path
    """The file whose functions are called."""
    script: Path | None = None
    """A task's file, which can import those beside it. Each function gets its module first."""
    version: object = None
    """Anything that changes when the files must be imported again."""


def task_program(path: Path, script: Path) -> Program:
    """A program that is imported again once the script or a module beside it has changed."""
    return Program(path, script, frozenset(_module_stamps(str(script.parent))))


def _module_stamps(folder: str) -> Iterator[tuple[str, int, int]]:
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.endswith(".py") and entry.is_file():
                yield entry.path, entry.stat().st_mtime_ns, entry.stat().st_size
            elif entry.is_dir(follow_symlinks=False) and os.path.exists(
                f"{entry.path}/__init__.py"
            ):
                yield from _module_stamps(entry.path)


@dataclass(frozen=True, slots=True)
class CallLimits:
    seconds: float
    """Of processor time, and as many again asleep. Waiting for a core counts as neither."""
    memory_mb: int
    """What the call may add to the worker's memory."""

    def scaled(self, budget: float) -> "CallLimits":
        memory_mb = min(self.memory_mb * max(1, budget), max(self.memory_mb, hardware.memory_mb()))
        return CallLimits(min(max(1, self.seconds * budget), _MAX_SECONDS), int(memory_mb))


NO_LIMITS = CallLimits(_MAX_SECONDS, 1 << 30)


class Worker:
    @forks.held_off()
    def __init__(self, program: Program) -> None:
        self.program = program
        self.held: set[int] = set()
        """For the caller: the keys of the objects that it has left in this worker."""
        self.released: list[int] = []
        """For the caller: those of them that the next call may free."""
        self.is_worn = False
        """Whether it has grown too large to be kept."""
        self._cores = os.sched_getaffinity(0)
        # Nothing is sent over the lifeline. When our end closes, even by our death, the kernel
        # kills the worker's process group.
        self._lifeline, self._watched = socket.socketpair()
        self._channel, far_end = socket.socketpair()
        descriptors = far_end.fileno(), self._watched.fileno()
        with far_end:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-u", _CHILD, *map(str, descriptors)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=descriptors,
                process_group=0,
            )
        self._channel.setblocking(False)
        _workers.add(self)

    def call(self, function: str, *arguments: object, limits: CallLimits, control: Control) -> Any:
        """The function's result. Raises WorkerFailed, or whatever `control` raises."""
        request = pickle.dumps((function, arguments, limits.seconds, limits.memory_mb))
        try:
            # A check belongs on its caller's cores, where it disturbs no solver.
            if (cores := os.sched_getaffinity(0)) != self._cores:
                self._cores = cores
                with suppress(OSError):
                    os.sched_setaffinity(self.process.pid, cores)
            result, fault, is_worn = pickle.loads(self._exchange(request, limits, control))
        except BaseException:
            self.end()
            raise
        self.is_worn |= is_worn
        if fault:
            raise WorkerFailed(fault)
        return result

    def _exchange(self, request: bytes, limits: CallLimits, control: Control) -> bytearray:
        unsent, reply, asleep_s = memoryview(request), bytearray(), 0.0
        poller = select.poll()
        while len(reply) < _LENGTH_BYTES + int.from_bytes(reply[:_LENGTH_BYTES]):
            control.poll()
            poller.register(self._channel, select.POLLOUT if unsent else select.POLLIN)
            began = time.monotonic()
            if not poller.poll(_POLL_MS):
                if self.process.poll() is not None and not poller.poll(0):
                    raise self._death(limits)  # A process that it forked holds the channel open.
                # If we were kept waiting ourselves, one look says little about all that time.
                asleep_s += self._is_asleep() * min(time.monotonic() - began, 2 * _POLL_MS / 1000)
                if asleep_s > limits.seconds:
                    raise self._failure(f"waited for more than {limits.seconds:g} s")
                continue
            try:
                if unsent:
                    unsent = unsent[self._channel.send(unsent, socket.MSG_NOSIGNAL) :]
                elif chunk := self._channel.recv(_CHUNK_BYTES):
                    reply += chunk
                else:
                    raise self._death(limits)
            except ConnectionError:
                raise self._death(limits) from None
        return reply[_LENGTH_BYTES:]

    def _is_asleep(self) -> bool:
        with suppress(OSError), open(f"/proc/{self.process.pid}/stat", "rb") as status:
            return not status.read().rpartition(b") ")[2].startswith(b"R")
        return True

    def _death(self, limits: CallLimits) -> WorkerFailed:
        status = self.end()
        if status == -signal.SIGPROF:
            return self._failure(f"used more than {limits.seconds:g} s of processor time")
        if status < 0:
            return self._failure(f"died of signal {-status} ({signal.strsignal(-status)})")
        return self._failure(f"exited with status {status}")

    def _failure(self, what: str) -> WorkerFailed:
        return WorkerFailed(f"{(self.program.script or self.program.path).name} {what}")

    def close(self) -> None:
        _workers.discard(self)
        for each in (self._lifeline, self._watched, self._channel):
            each.close()

    def end(self) -> int:
        self.process.kill()
        self.close()
        return self.process.wait()


_workers: set[Worker] = set()
_idle = IdlePool[Worker](lambda idle: len(idle) > max(MIN_IDLE_WORKERS, 2 * hardware.num_cores()))
end_idle_workers = _idle.end_all


@contextmanager
def borrowed(
    program: Program, limits: CallLimits, control: Control, holding: int | None = None
) -> Iterator[Worker]:
    """An idle worker, if possible one that holds this key, or else a new one.

    `limits` are for the imports. They see no input, so if they fail, JudgeError is raised.
    """
    worker = _take_idle(program, holding) or _start(program, limits, control)
    try:
        yield worker
    finally:
        if worker.is_worn:
            worker.end()
        elif worker.process.returncode is None:
            _idle.put(worker)


def _take_idle(program: Program, holding: int | None) -> Worker | None:
    fitting = [worker for worker in _idle if worker.program == program]
    for worker in sorted(fitting, key=lambda worker: holding not in worker.held):
        if _idle.claim(worker):
            if worker.process.poll() is None:
                return worker
            worker.end()
    return None


def _start(program: Program, limits: CallLimits, control: Control) -> Worker:
    search_path = [*map(os.path.abspath, sys.path), str(PACKAGE.parent)]
    files = str(program.path), program.script and str(program.script)
    try:
        worker = Worker(program)
    except OSError as error:
        raise JudgeError(f"cannot start a Python process: {error}") from None
    try:
        worker.call("", search_path, *files, limits=limits, control=control)
    except WorkerFailed as error:
        worker.end()
        folder = (program.script or program.path).parent
        raise JudgeError(f"cannot load {folder}/{error}") from None
    return worker


def _disown_workers() -> None:
    """After a fork, the workers go on serving the parent alone."""
    for worker in list(_workers):
        worker.close()
        worker.process.returncode = 0  # It is not ours to wait for, or to signal.


os.register_at_fork(after_in_child=_disown_workers)
