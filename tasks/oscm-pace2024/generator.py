"""Free vertices at hidden places along the fixed layer, with edges scattered around each place."""

import numpy as np
from tcsexam_fast._tasks.generating import graphs
from tcsexam_fast._tasks.generating.text import line, rows

from tcsexam_fast import Generated

MEAN_DEGREES = (4, 2, 3)
SPREADS = (20, 200)


def generate(rng: np.random.Generator, size: int, index: int) -> Generated:
    num_fixed = int(size * rng.uniform(0.8, 1.6))
    free = rng.integers(0, size, size * MEAN_DEGREES[index % len(MEAN_DEGREES)])
    spread = min(SPREADS[index % len(SPREADS)], num_fixed / 3)
    fixed = np.rint(rng.laplace(free * num_fixed / size, spread)).astype(np.int64)
    new_number = num_fixed + rng.permutation(size)
    edges = graphs.pairs(fixed, new_number[free])
    edges = graphs.distinct_arcs(edges[(fixed >= 0) & (fixed < num_fixed)])
    return Generated(
        files=(line("p ocr", num_fixed, size, len(edges)) + rows(edges + 1),),
        answer=(rows(new_number + 1),),
    )
