"""Ranks, and how well two rankings agree. A higher score is better."""

import statistics
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import combinations

# Equal scores may be summed in different orders, and must still tie.
TIE_PLACES = 9


def rank_spans(scores: Sequence[float]) -> list[tuple[int, int]]:
    """For each score, the first and the last place of those that tie with it."""
    keys = [-round(score, TIE_PLACES) for score in scores]
    ordered = sorted(keys)
    return [(bisect_left(ordered, key) + 1, bisect_right(ordered, key)) for key in keys]


def discordant_pairs(first: Sequence[float], second: Sequence[float]) -> list[tuple[int, int]]:
    """The positions of each pair that is in opposite orders, or tied on one side only."""
    left, right = _mean_ranks(first), _mean_ranks(second)
    return [
        (i, j)
        for i, j in combinations(range(len(left)), 2)
        if _sign(left[i] - left[j]) != _sign(right[i] - right[j])
    ]


def spearman(first: Sequence[float], second: Sequence[float]) -> float | None:
    """Pearson's correlation of the mean ranks, which stays right when there are ties."""
    try:
        return statistics.correlation(_mean_ranks(first), _mean_ranks(second))
    except statistics.StatisticsError:
        return None


def _mean_ranks(scores: Sequence[float]) -> list[float]:
    return [(first + last) / 2 for first, last in rank_spans(scores)]


def _sign(value: float) -> int:
    return (value > 0) - (value < 0)
