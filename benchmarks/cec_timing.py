"""Times `cec` on a pair of circuits, with as many runs as ABC gets."""

import time

from benchmarks.berkeley_abc import SHORT_RUN_REPEATS, SHORT_RUN_S
from tcsexam_fast import cec

# Ratios count the pairs on which ABC needs so long.
MIN_COUNTED_S = 0.1


def best_seconds(a, b, expected="equivalent", **options):
    """The best time, or None if the pair is undecided."""
    times = []
    while len(times) < SHORT_RUN_REPEATS and min(times, default=0) < SHORT_RUN_S:
        start = time.perf_counter()
        result = cec(a, b, **options)
        times.append(time.perf_counter() - start)
        assert result.status in (expected, "undecided"), result
        if result.status == "undecided":
            return None
    return min(times)
