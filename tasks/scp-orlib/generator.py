"""Regular random covers around a hidden one that is a little cheaper than theirs.

A column covers rows in proportion to its cost, so that no price is a bargain.
"""

import numpy as np
from tcsexam_fast._tasks.generating import planted
from tcsexam_fast._tasks.generating.text import line, rows

from tcsexam_fast import Generated

GREATEST_COSTS = (100, 2, 1)
COLUMNS_FOR_EACH_ROW = 5
MEAN_ROW_SIZE = 40
FAMILIES = ((10, 20, 1, 0.172), (20, 6, 3, 0.065), (40, 16, 1, 0.0385))
"""The columns of a row, the rows for each unit of cost, the greatest cost, and the hidden share."""


def generate(rng: np.random.Generator, size: int, index: int, difficulty: str) -> Generated:
    return (_easy if difficulty == "easy" else _hard)(rng, size, index)


def _easy(rng: np.random.Generator, size: int, index: int) -> Generated:
    """Random covers like OR-Library's, in turn with costs up to 100, of 1 or 2, and all equal."""
    num_rows = max(4, size // COLUMNS_FOR_EACH_ROW)
    costs = np.sort(rng.integers(0, GREATEST_COSTS[index % 3], size)) + 1
    counts = 2 + rng.binomial(min(size // 4, 2 * MEAN_ROW_SIZE), 0.5, num_rows)
    covers = [(np.sort(rng.choice(size, count, replace=False)) + 1).tolist() for count in counts]
    chosen: set[int] = set()
    for cover in covers:
        if chosen.isdisjoint(cover):
            chosen.add(cover[rng.integers(len(cover))])
    instance = [line(num_rows, size), line(*costs), *(line(len(c), *c) for c in covers)]
    return Generated(files=(b"".join(instance),), answer=(rows(sorted(chosen)),))


def _hard(rng: np.random.Generator, size: int, index: int) -> Generated:
    width, degree, greatest, share = FAMILIES[index % len(FAMILIES)]
    is_hidden, costs = planted.hidden_subset(rng, size, share), rng.integers(1, greatest + 1, size)
    covers = [np.unique(row) + 1 for row in planted.hit_sets(rng, is_hidden, degree * costs, width)]
    instance = [line(len(covers), size), line(*costs), *(line(len(c), *c.tolist()) for c in covers)]
    answer = rows(np.flatnonzero(is_hidden) + 1)
    return Generated(
        (b"".join(instance),), (answer,), int(costs[is_hidden].sum()), is_optimal=False
    )
