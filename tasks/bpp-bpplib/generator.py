"""Triplets: every bin of a hidden packing is filled exactly by three items, so it is optimal."""

import numpy as np
from tcsexam_fast._tasks.generating.text import line, rows

from tcsexam_fast import Generated


def generate(rng: np.random.Generator, size: int, index: int) -> Generated:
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
