"""Ranks that put no row ahead of another on a difference that is within noise."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from tcsexam_fast._solver import paired

from .ranks import TIE_PLACES


@dataclass(frozen=True, slots=True)
class Terms:
    """A score, and the part of it that comes from solvers' runs, by task and instance."""

    score: float
    values: dict[tuple[str, str], float]
    weights: dict[tuple[str, str], float]
    submissions: object
    """Equal for rows that were given the very same files."""


def ranks_beyond_noise(rows: Sequence[Terms], seed: int) -> list[int]:
    """`rows` are in the order of their scores, the best first."""
    weights = {key: weight for row in rows for key, weight in row.weights.items()}
    keys = sorted(weights)
    resampled = np.array([[row.score] for row in rows])
    if keys:
        values = [[row.values.get(key, 0.0) for key in keys] for row in rows]
        weight = np.array([weights[key] for key in keys])
        means = paired.subset_means(values, weight.tolist(), seed)
        resampled = resampled + means * weight.sum() - (values @ weight)[:, None]
    ranks = []
    for place, row in enumerate(rows):
        lows = paired.interval(resampled[:place] - resampled[place])[0].round(TIE_PLACES)
        ahead = zip(lows, rows[:place], strict=True)
        ranks.append(
            1 + sum(bool(low > 0) and each.submissions != row.submissions for low, each in ahead)
        )
    return list(accumulate(ranks, max))
