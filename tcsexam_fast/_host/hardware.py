"""The cores and the memory of this machine."""

import functools
import os
import sys

from tcsexam_fast._base.errors import require_positive

from .quota import memory_limit_bytes, quotas

MEGABYTE = 1 << 20
MAX_THREADS = 1024


def usable_cores() -> list[int]:
    return sorted(os.sched_getaffinity(0))


def num_cores() -> int:
    """How many of the usable cores a CPU quota lets us keep busy."""
    return min(len(os.sched_getaffinity(0)), _paid_cores())


@functools.cache
def _paid_cores() -> int:
    return min((quota.whole_cores for quota in quotas()), default=sys.maxsize)


def thread_count(threads: int | None, name: str = "threads") -> int:
    """The threads asked for, or else one for each core."""
    require_positive(name, threads)
    return min(threads or num_cores(), MAX_THREADS)


@functools.cache
def memory_mb() -> int:
    """The machine's memory, or the limit of the container if that is lower."""
    installed_bytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return min(installed_bytes, memory_limit_bytes()) // MEGABYTE


def description() -> dict[str, str | int]:
    """This machine, as a stored run records it."""
    system = os.uname()
    with open("/proc/cpuinfo", errors="replace") as lines:
        models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
        processor = next(models, system.machine)
    return {
        "system": f"{system.sysname} {system.release} {system.machine}",
        "processor": processor,
        "cores": num_cores(),
        "memory_mb": memory_mb(),
    }
