"""Whether one solver is better than another on the same instances, or only luckier.

If the differences lie symmetrically around their centre, the means of their subsets cut the line
into parts that are equally likely to hold it (Hartigan, 1969). So the interval is exact for any
count and shape, and leaves out 0 just when a test that flips the differences' signs rejects it.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

MIN_PAIRS = 6
"""With fewer, not even the whole range of the differences is a 95% interval."""

Means = NDArray[np.float64]

_MAX_ENUMERATED = 11
_SUBSETS = 1999
_TAIL = 0.025
_DRAWS_AT_ONCE = 1 << 20
# Equal scores may be summed in different orders, and must still tie.
_TIE_PLACES = 12


def subset_means(
    rows: Sequence[Sequence[float]], weights: Sequence[float] | None = None, seed: int = 0
) -> Means:
    """For each row, its means over the same subsets. Those of a difference are their difference."""
    values = np.array(rows, dtype=float)
    count = values.shape[1]
    weight = np.ones(count) if weights is None else np.array(weights, dtype=float)
    if count <= _MAX_ENUMERATED:
        chosen = (np.arange(1, 1 << count)[:, None] >> np.arange(count) & 1) * weight
        means: Means = values @ chosen.T / chosen.sum(axis=1)
        return means
    generator, step, parts = np.random.default_rng(seed), max(1, _DRAWS_AT_ONCE // count), []
    for start in range(0, _SUBSETS, step):
        drawn = generator.integers(2, size=(min(step, _SUBSETS - start), count), dtype=bool)
        drawn[~drawn.any(axis=1)] = True
        chosen = drawn * weight
        parts.append(values @ chosen.T / chosen.sum(axis=1))
    return np.hstack(parts)


def interval(differences: Means) -> tuple[Means, Means]:
    """The two ends, from subset means along the last axis. Of too few pairs, it is their range."""
    count = differences.shape[-1]
    low = max(int(_TAIL * (count + 1)), 1) - 1
    ordered = np.partition(differences, (low, count - 1 - low), axis=-1).round(_TIE_PLACES)
    return ordered[..., low], ordered[..., count - 1 - low]
