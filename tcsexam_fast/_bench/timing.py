"""Times a piece of work, on one thread or on several at once."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter

_WINDOWS = 3


def rate(work: Callable[[], object], seconds: float, threads: int = 1) -> float:
    """Calls a second of all threads together, by the wall clock, in the best of a few windows.

    Each thread makes at least one call, however long that takes.
    """

    def repeat(end: float) -> int:
        calls = 0
        while not calls or perf_counter() < end:
            work()
            calls += 1
        return calls

    best = 0.0
    last_start = perf_counter() + seconds
    with ThreadPoolExecutor(threads) as pool:
        while (start := perf_counter()) < last_start or not best:
            calls = sum(pool.map(repeat, [start + seconds / _WINDOWS] * threads))
            best = max(best, calls / (perf_counter() - start))
    return best


def peak_rate(work: Callable[[], object], seconds: float) -> float:
    """Calls a second at the speed of the fastest one, so that a busy machine lowers no ceiling."""
    times: list[float] = []
    end = perf_counter() + seconds
    while (start := perf_counter()) < end or not times:
        work()
        times.append(perf_counter() - start)
    return 1 / min(times)
