"""Triplets that fill each bin exactly, in bins so large that few other triples do."""

import numpy as np
from tcsexam_fast._tasks.generating.text import line, rows

from tcsexam_fast import Generated

DECOYS = (4, 8, 16)
"""About how many other triples that fill a bin each item is in."""


def generate(rng: np.random.Generator, size: int, index: int, difficulty: str) -> Generated:
    return (_easy if difficulty == "easy" else _hard)(rng, size, index)


def _easy(rng: np.random.Generator, size: int, index: int) -> Generated:
    """Triplets: every bin of a hidden packing is filled by three items, so it is optimal."""
    num_bins = size // 3
    capacity = int(rng.integers(1_000, 10_000))
    large = rng.integers(capacity * 38 // 100, capacity * 49 // 100, num_bins)
    small = rng.integers(capacity // 4, (capacity - large) // 2)
    weights = np.concatenate([large, small, capacity - large - small])
    bins = np.tile(np.arange(1, num_bins + 1), 3)
    order = rng.permutation(len(weights))
    return Generated(
        files=(line(len(weights)) + line(capacity) + rows(weights[order]),),
        answer=(line(num_bins) + rows(bins[order]),),
        best_known=num_bins,
    )


def _hard(rng: np.random.Generator, size: int, index: int) -> Generated:
    count = size // 3
    capacity = 1_000 + int(rng.uniform(2, 3) * size**2 / DECOYS[index % len(DECOYS)])
    # Each lies between a quarter and a half of a bin, as in Falkenauer's instances.
    cuts = np.sort(rng.integers(1, capacity // 4, (count, 2)), axis=1)
    weights = capacity // 4 + np.diff(cuts, prepend=0, append=capacity - capacity // 4 * 3)
    order = rng.permutation(weights.size)
    instance = line(weights.size) + line(capacity) + rows(weights.ravel()[order])
    return Generated((instance,), (line(count) + rows(order // 3 + 1),), count)
