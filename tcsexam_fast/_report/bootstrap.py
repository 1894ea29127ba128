"""Percentile bootstrap intervals for a weighted sum of means.

Each interval starts from the same seed. So a report can be made again, every model of a suite
meets the same resampled suites, and an interval does not depend on what else is in the report.
"""

from collections.abc import Sequence

import numpy as np

from .results import Interval

RESAMPLES = 2000
_PERCENTILES = (2.5, 97.5)
_DRAWS_AT_ONCE = 1 << 18


def bootstrap_interval(
    strata: Sequence[tuple[float, Sequence[float]]], seed: int
) -> Interval | None:
    """Each stratum is a weight and its values, which are drawn with replacement among themselves.

    None if no stratum has two values, since an interval of no width would claim certainty.
    """
    if all(len(values) < 2 for _, values in strata):
        return None
    generator = np.random.default_rng(seed)
    sums = np.zeros(RESAMPLES)
    for weight, values in strata:
        population = np.array(values, dtype=float)
        count = len(population)
        step = max(1, _DRAWS_AT_ONCE // count)
        for start in range(0, RESAMPLES, step):
            part = sums[start : start + step]
            drawn = generator.integers(count, size=(len(part), count))
            part += weight * population.take(drawn).mean(axis=1)
    low, high = np.percentile(sums, _PERCENTILES)
    return float(low), float(high)
