"""Lends each core, and each megabyte, to one holder at a time, among all callers on the host.

All state is byte-range locks on one folder, which the kernel drops however their owner ends. Only
read locks are used, since they need no right to write: a lock is a mark that others can see. Each
claim opens the folder anew, so threads see one another's marks as processes do.

A core has a region of the folder's bytes. Its holder marks the first, and a claim that waits for it
marks the byte of its ticket, the time of its coming. A claim marks the first byte, and only then
looks for marks of others below its ticket; if there is one, it withdraws. So of two claims at least
one sees the other. A claim gets all that it needs or nothing, and the oldest ticket yields to
holders only, so nobody deadlocks or starves.

A CPU quota is a further pool, of one share for each core that it pays for. Memory is one region
with a byte for each megabyte, of which a claim marks a stretch in the same way.
"""

import fcntl
import os
import struct
import threading
import time
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice

from tcsexam_fast._base import forks
from tcsexam_fast._base.errors import JudgeError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.parallel import POLL_S
from tcsexam_fast._native import Cancellation, Cancelled

from .quota import Quota

PLACE_VARIABLE = "TCSEXAM_CORE_LOCKS"
# Every user can open these, and no sandboxed program can.
_HOST_PLACES = ("/sys/devices/system", "/")
_REGION_BYTES = 1 << 40
_TICKETS_PER_S = 10_000
_CORE_REGIONS = 1 << 16
_NAMED_REGIONS = 1 << 22
_SHORTEST_POLL_S = 0.001
_POLLS_PER_WAIT = 20
_SILENT_S = 60
_LOCK = struct.Struct("hhqqi4x")

Pools = Sequence[Sequence[int]]


def host_place() -> str:
    """The folder on which all callers of this host meet."""
    chosen = os.environ.get(PLACE_VARIABLE)
    for place in (chosen,) if chosen else _HOST_PLACES:
        if os.access(place, os.R_OK):
            return place
    raise JudgeError(f"cannot read {place}; set {PLACE_VARIABLE} to a folder that exists")


def nearest_first(cores: Sequence[int]) -> list[int]:
    """From this thread's core on. Containers that cannot see one another's marks would otherwise
    all crowd onto the first cores, and the scheduler has put us where there was room.
    """
    current = 0
    with suppress(OSError, ValueError, IndexError), open("/proc/thread-self/stat", "rb") as status:
        current = int(status.read().rpartition(b")")[2].split()[36])
    return sorted(cores, key=lambda core: (core < current, core))


class CoreLocks:
    """One caller's access to the cores, which it prefers in the order given."""

    def __init__(
        self,
        place: PathLike,
        cores: Sequence[int],
        quotas: Sequence[Quota] = (),
        memory_mb: int = 0,
    ) -> None:
        self._place = place
        self._cores = cores
        self._shares: list[Sequence[int]] = []
        for quota in quotas:
            first = _named_region(quota.group)
            self._shares.append(range(first, first + min(quota.whole_cores, _CORE_REGIONS)))
        self._line = _named_region([sorted(pool) for pool in (cores, *self._shares)])
        self._memory_mb = memory_mb
        # Containers that meet on one folder each have their own name, and their own limit.
        self._memory = _named_region((os.uname().nodename, memory_mb))
        self._held: set[int] = set()  # Only spares the system calls.
        self._released = threading.Event()
        self._has_warned = False

    @contextmanager
    def claim(
        self, count: int, stop: Cancellation, memory_mb: int = 0, avoided: Collection[int] = ()
    ) -> Iterator[tuple[int, ...]]:
        """Wait until `count` cores and the memory are free, and hold them. Both must exist.

        The `avoided` cores are taken only if the others are too few.
        """
        others = [core for core in self._cores if core not in avoided]
        pools = [others if len(others) >= count else self._cores, *self._shares]
        with forks.opened(self._place) as descriptor:
            marks = _Marks(descriptor)
            taken: list[int] = []
            try:
                taken = self._wait_for(pools, count, memory_mb, marks, stop)
                self._held.update(taken)
                yield tuple(sorted(taken[:count]))
            finally:
                self._held.difference_update(taken)
                with suppress(OSError):  # In a forked child, the descriptor is no longer the place.
                    marks.clear()
                self._released.set()

    def _wait_for(
        self, pools: Pools, count: int, memory_mb: int, marks: "_Marks", stop: Cancellation
    ) -> list[int]:
        start = time.monotonic()
        ticket = 1 + int(start * _TICKETS_PER_S) % (_REGION_BYTES - 1)
        # Of those who want the same cores only the first looks at them, so a long line is cheap.
        marks.set(self._line, ticket)
        while marks.others_below(self._line, ticket):
            self._pause(start, stop)
        if not (taken := self._take(pools, count, memory_mb, marks, ticket)):
            for region in chain(*pools):
                marks.set(region, ticket)
            while not (taken := self._take(pools, count, memory_mb, marks, ticket)):
                self._pause(start, stop)
            for region in chain(*pools):
                marks.unset(region, ticket)
        marks.unset(self._line, ticket)
        return taken

    def _take(
        self, pools: Pools, count: int, memory_mb: int, marks: "_Marks", ticket: int
    ) -> list[int]:
        """`count` regions from each pool, the cores first, and the memory; or else nothing."""
        wanted: list[int] = []
        for pool in pools:
            free = (r for r in pool if r not in self._held and not marks.others_below(r, ticket))
            if len(found := list(islice(free, count))) < count:
                return []
            wanted += found
        for region in wanted:
            marks.set(region, 0)
        is_ours = not any(marks.others_below(region, ticket) for region in wanted)
        if is_ours and (not memory_mb or self._take_memory(memory_mb, marks)):
            return wanted
        for region in wanted:
            marks.unset(region, 0)
        return []

    def _take_memory(self, wanted_mb: int, marks: "_Marks") -> bool:
        """The first stretch that is free."""
        first = 0
        while first + wanted_mb <= self._memory_mb:
            marks.set(self._memory, first, wanted_mb)
            if not (end := marks.end_of_other(self._memory, first, wanted_mb)):
                return True
            marks.unset(self._memory, first, wanted_mb)
            first = end
        return False

    def _pause(self, start: float, stop: Cancellation) -> None:
        if stop.cancelled:
            raise Cancelled("cancelled")
        waited_s = time.monotonic() - start
        if waited_s >= _SILENT_S and not self._held and not self._has_warned:
            self._has_warned = True
            import logging

            logging.getLogger("tcsexam_fast").warning(
                "waiting for cores that another grading on this host holds; is it suspended?"
            )
        self._released.wait(min(POLL_S, _SHORTEST_POLL_S + waited_s / _POLLS_PER_WAIT))
        self._released.clear()


def _named_region(name: object) -> int:
    """Two names that meet in one region cause some needless waiting, and no more."""
    return _CORE_REGIONS + zlib.crc32(repr(name).encode()) % _NAMED_REGIONS


class _Marks:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def set(self, region: int, byte: int, length: int = 1) -> None:
        self._ask(fcntl.F_OFD_SETLK, fcntl.F_RDLCK, region * _REGION_BYTES + byte, length)

    def unset(self, region: int, byte: int, length: int = 1) -> None:
        self._ask(fcntl.F_OFD_SETLK, fcntl.F_UNLCK, region * _REGION_BYTES + byte, length)

    def clear(self) -> None:
        """Closing is not enough while a child that is just starting shares the descriptor."""
        self._ask(fcntl.F_OFD_SETLK, fcntl.F_UNLCK, 0, 0)

    def others_below(self, region: int, byte: int) -> bool:
        return bool(self.end_of_other(region, 0, byte))

    def end_of_other(self, region: int, byte: int, length: int) -> int:
        """Where a mark of another's that lies in this stretch ends, or 0 if there is none."""
        base = region * _REGION_BYTES
        answer = self._ask(fcntl.F_OFD_GETLK, fcntl.F_WRLCK, base + byte, length)
        kind, _, start, found_length, _ = _LOCK.unpack(answer)
        return 0 if kind == fcntl.F_UNLCK else int(start + found_length - base)

    def _ask(self, command: int, kind: int, start: int, length: int) -> bytes:
        return fcntl.fcntl(
            self._descriptor, command, _LOCK.pack(kind, os.SEEK_SET, start, length, 0)
        )
