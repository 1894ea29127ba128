"""Decides whether a quiet host might have given a run another result.

Only measurements of the host count (csrc/launcher/contention.h), so that no program can escape its
own failure by looking disturbed.
"""

import math
import os
import time

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._host import quota

SHARE_VARIABLE = "TCSEXAM_MAX_LOST_SHARE"
MAX_LOST_SHARE = 0.15
# The kernel reports a core's time in steps of 10 ms, and any host stalls for a few of them.
_MIN_LOST_S = 0.1
_MAX_COUNT_AGE_S = 1.0

OUT_OF_MEMORY = (
    "the host ran out of memory and killed one of its processes; "
    "free some memory, or run fewer jobs at once"
)


def lost_time(lost_s: float, limit_s: float) -> str | None:
    """The cause and the remedy, if `lost_s` is too large a part of the time limit."""
    share = _max_lost_share()
    if share >= 1 or lost_s <= max(share * limit_s, _MIN_LOST_S):
        return None
    return (
        f"it lost {lost_s:.2f} s of its {limit_s:.4g} s because its cores went to other processes, "
        "the hypervisor or a CPU quota; stop the other load, or grade on cores that are free"
    )


def _max_lost_share() -> float:
    text = os.environ.get(SHARE_VARIABLE, "").strip()
    try:
        share = float(text or MAX_LOST_SHARE)
    except ValueError:
        share = math.nan
    if not 0 <= share <= 1:
        raise InputError(f"{SHARE_VARIABLE} is {text!r}; wanted a number from 0 to 1")
    return share


class OomCounter:
    """The kernel's count of processes that it has killed for lack of memory."""

    def __init__(self) -> None:
        self._path = quota.oom_file()
        self._count = 0
        self._read_at_s = -math.inf

    def mark(self) -> None:
        """Call before a run. Short runs share one reading, so that they do not pay for it."""
        if time.monotonic() - self._read_at_s > _MAX_COUNT_AGE_S:
            self.has_risen()

    def has_risen(self) -> bool:
        before, self._count = self._count, quota.counter(self._path, "oom_kill")
        self._read_at_s = time.monotonic()
        return self._count > before
