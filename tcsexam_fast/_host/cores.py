"""Lends each core to one holder at a time, among all threads, processes and users of the host.

All state is byte-range locks on one folder, which the kernel drops however their owner ends. Only
read locks are used, since they need no right to write: a lock is a mark that others can see. Each
claim opens the folder anew, so threads see one another's marks as processes do.

A core has a region of the folder's bytes. Its holder marks the first, and a claim that waits for it
marks the byte of its ticket, the time of its coming. A claim marks the first byte, and only then
looks for marks of others below its ticket; if there is one, it withdraws. So of two claims at least
one sees the other. A claim gets all that it needs or nothing, and the oldest ticket yields to
holders only, so nobody deadlocks or starves.

A CPU quota is a further pool, of one share for each core that it pays for.
"""

import fcntl
import os
import struct
import threading
import time
import zlib
from collections.abc import Iterator, Sequence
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


class Ledger:
    """One caller's access to the cores, which it prefers in the order given."""

    def __init__(self, place: PathLike, cores: Sequence[int], quotas: Sequence[Quota] = ()) -> None:
        self._place = place
        self._pools: list[Sequence[int]] = [cores]
        for quota in quotas:
            first = _named_region(quota.group)
            self._pools.append(range(first, first + min(quota.whole_cores, _CORE_REGIONS)))
        self._line = _named_region([sorted(pool) for pool in self._pools])
        self._held: set[int] = set()  # Only spares the system calls.
        self._released = threading.Event()
        self._has_warned = False

    @contextmanager
    def claim(self, count: int, stop: Cancellation) -> Iterator[tuple[int, ...]]:
        """Wait until `count` cores are free, and hold them. No pool may be smaller than that."""
        with forks.opened(self._place) as descriptor:
            marks = _Marks(descriptor)
            taken: list[int] = []
            try:
                taken = self._wait_for(count, marks, stop)
                self._held.update(taken)
                yield tuple(sorted(taken[:count]))
            finally:
                self._held.difference_update(taken)
                with suppress(OSError):  # In a forked child, the descriptor is no longer the place.
                    marks.clear()
                self._released.set()

    def _wait_for(self, count: int, marks: "_Marks", stop: Cancellation) -> list[int]:
        start = time.monotonic()
        ticket = 1 + int(start * _TICKETS_PER_S) % (_REGION_BYTES - 1)
        # Of those who want the same cores only the first looks at them, so a long line is cheap.
        marks.set(self._line, ticket)
        while marks.others_below(self._line, ticket):
            self._pause(start, stop)
        if not (taken := self._take(count, marks, ticket)):
            for region in chain(*self._pools):
                marks.set(region, ticket)
            while not (taken := self._take(count, marks, ticket)):
                self._pause(start, stop)
            for region in chain(*self._pools):
                marks.unset(region, ticket)
        marks.unset(self._line, ticket)
        return taken

    def _take(self, count: int, marks: "_Marks", ticket: int) -> list[int]:
        """`count` regions from each pool, the cores first; or else nothing."""
        wanted: list[int] = []
        for pool in self._pools:
            free = (r for r in pool if r not in self._held and not marks.others_below(r, ticket))
            if len(found := list(islice(free, count))) < count:
                return []
            wanted += found
        for region in wanted:
            marks.set(region, 0)
        if not any(marks.others_below(region, ticket) for region in wanted):
            return wanted
        for region in wanted:
            marks.unset(region, 0)
        return []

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

    def set(self, region: int, byte: int) -> None:
        self._ask(fcntl.F_OFD_SETLK, fcntl.F_RDLCK, region * _REGION_BYTES + byte, 1)

    def unset(self, region: int, byte: int) -> None:
        self._ask(fcntl.F_OFD_SETLK, fcntl.F_UNLCK, region * _REGION_BYTES + byte, 1)

    def clear(self) -> None:
        """Closing is not enough while a child that is just starting shares the descriptor."""
        self._ask(fcntl.F_OFD_SETLK, fcntl.F_UNLCK, 0, 0)

    def others_below(self, region: int, byte: int) -> bool:
        answer = self._ask(fcntl.F_OFD_GETLK, fcntl.F_WRLCK, region * _REGION_BYTES, byte)
        return bool(_LOCK.unpack(answer)[0] != fcntl.F_UNLCK)

    def _ask(self, command: int, kind: int, start: int, length: int) -> bytes:
        return fcntl.fcntl(
            self._descriptor, command, _LOCK.pack(kind, os.SEEK_SET, start, length, 0)
        )
