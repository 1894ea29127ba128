"""Random covers like OR-Library's, in turn with costs up to 100, of 1 or 2, and all equal."""

import numpy as np
from tcsexam_fast._tasks.generating.text import line, rows

from tcsexam_fast import Generated

GREATEST_COSTS = (100, 2, 1)
COLUMNS_FOR_EACH_ROW = 5
MEAN_ROW_SIZE = 40


def generate(rng: np.random.Generator, size: int, index: int) -> Generated:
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
