"""What one check may use. The times for a submission, and the memory, are upstream's."""

from tcsexam_fast._host import hardware
from tcsexam_fast._host.sandbox import Limits

THEOREM_S = 1200
LADDER_S = 600
OPEN_S = 900
CLAIM_S = 1200
LONGEST_TASK_S = 1800
"""A task that asks for more gets this."""
PREPARATION_S = 1200
"""For building the judge, and for compiling one reference."""

MAX_SOURCE_BYTES = 32 * hardware.MEGABYTE
MAX_NUMERAL_DIGITS = 4000

_SHORTEST_CHECK_S = 60
_MEMORY_MB = 16384
_SHARE_OF_HOST_MEMORY = 0.8
_OUTPUT_BYTES = 2048 * hardware.MEGABYTE
_PROCESSES = 1024
_PREPARATIONS = 4  # The judge, the reference, the reference with numerals, and the first again.
_CHECKS = 8  # Replay and evaluation, warm and cold; the survey; writing out; two outside kernels.


def for_seconds(wall_s: float) -> Limits:
    memory_mb = min(_MEMORY_MB, hardware.memory_mb() * _SHARE_OF_HOST_MEMORY)
    return Limits(wall_s, memory_mb, _OUTPUT_BYTES, _PROCESSES)


def memory_shortage() -> str | None:
    """What to say if this host cannot give a check the memory that it is promised."""
    given_mb = for_seconds(1).memory_mb
    if given_mb >= _MEMORY_MB:
        return None
    return f"this host could give it only {given_mb:.0f} MB of {_MEMORY_MB}; use a larger one"


def checking_seconds(time_limit: float, budget: float) -> float:
    """For the kernel's replay, and again for native evaluation."""
    return max(time_limit, _SHORTEST_CHECK_S) * budget


def max_seconds(time_limit: float | None) -> float:
    """A bound on the duration of one check at a budget of 1, with nothing in the cache."""
    compiling_s = time_limit or LONGEST_TASK_S
    return _PREPARATIONS * PREPARATION_S + compiling_s + _CHECKS * checking_seconds(compiling_s, 1)
