"""Keeps the timed runs of different gradings on different cores.

Within this process that is a promise: a grading waits for cores that another holds. Between
processes it is a preference, since a stranger's lock must not stall a grading: each holds a lock on
its cores' folders in /sys, and takes unlocked cores first.
"""

import fcntl
import os
import random
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import islice

from ._native import Cancellation, Cancelled
from ._parallel import POLL_S

_CORE_FOLDERS = "/sys/devices/system/cpu"


class Ledger:
    """The cores that are lent out."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._busy: set[int] = set()
        self._changed = threading.Condition()

    @contextmanager
    def claim(
        self, usable: Sequence[int], count: int, stop: Cancellation
    ) -> Iterator[tuple[int, ...]]:
        """Wait until `count` of the usable cores are free, and hold them."""
        with ExitStack() as locks:
            with self._changed:
                while len(free := [core for core in usable if core not in self._busy]) < count:
                    if stop.cancelled:
                        raise Cancelled("cancelled")
                    self._changed.wait(POLL_S)
                cores = list(islice((core for core in free if _try_lock(core, locks)), count))
                # Where other processes hold the rest, chance spreads the load.
                others = [core for core in free if core not in cores]
                cores += random.SystemRandom().sample(others, count - len(cores))
                self._busy.update(cores)
            try:
                yield tuple(sorted(cores))
            finally:
                with self._changed:
                    locks.close()
                    self._busy.difference_update(cores)
                    self._changed.notify_all()


PROCESS_LEDGER = Ledger()
os.register_at_fork(after_in_child=PROCESS_LEDGER.reset)


def _try_lock(core: int, locks: ExitStack) -> bool:
    """False if another process holds the core. Where nothing can be locked, none does."""
    try:
        descriptor = os.open(f"{_CORE_FOLDERS}/cpu{core}", os.O_RDONLY)
        locks.callback(os.close, descriptor)
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return not isinstance(error, BlockingIOError)
    # A forked child shares the lock, so closing would not be enough to release it.
    locks.callback(fcntl.flock, descriptor, fcntl.LOCK_UN)
    return True
