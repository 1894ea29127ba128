"""Caps on memory and time, so that a limit which does not hold fails a test and not the host."""

import contextlib
import re
import resource
import signal
from pathlib import Path

import pytest


@contextlib.contextmanager
def capped(memory_mb=256, cpu_s=20):
    """Memory counts on top of what is held already. Time is CPU time, which load cannot use up."""
    held_kb = int(re.search(r"VmData:\s*(\d+)", Path("/proc/self/status").read_text())[1])
    limits = resource.getrlimit(resource.RLIMIT_DATA)
    handler = signal.signal(signal.SIGPROF, lambda *_: pytest.fail(f"took over {cpu_s} s of CPU"))
    resource.setrlimit(resource.RLIMIT_DATA, ((held_kb << 10) + (memory_mb << 20), limits[1]))
    timer = signal.setitimer(signal.ITIMER_PROF, cpu_s)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, *timer)
        resource.setrlimit(resource.RLIMIT_DATA, limits)
        signal.signal(signal.SIGPROF, handler)
