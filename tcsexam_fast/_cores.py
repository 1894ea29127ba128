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


class _Ledger:
    """The cores that this process has lent out. A forked child starts with none."""

    def __init__(self) -> None:
        self.reset()
        os.register_at_fork(after_in_child=self.reset)

    def reset(self) -> None:
        self.busy: set[int] = set()
        self.changed = threading.Condition()


_LEDGER = _Ledger()


@contextmanager
def claim_cores(usable: Sequence[int], count: int, stop: Cancellation) -> Iterator[tuple[int, ...]]:
    """Wait until `count` of the usable cores are free, and hold them."""
    with ExitStack() as locks:
        with _LEDGER.changed:
            while len(free := [core for core in usable if core not in _LEDGER.busy]) < count:
                if stop.cancelled:
                    raise Cancelled("cancelled")
                _LEDGER.changed.wait(POLL_S)
            cores = list(islice((core for core in free if _try_lock(core, locks)), count))
            # Where other processes hold the rest, chance spreads the load.
            others = [core for core in free if core not in cores]
            cores += random.SystemRandom().sample(others, count - len(cores))
            _LEDGER.busy.update(cores)
        try:
            yield tuple(sorted(cores))
        finally:
            with _LEDGER.changed:
                locks.close()
                _LEDGER.busy.difference_update(cores)
                _LEDGER.changed.notify_all()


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
