"""Disjoint pairs and random larger sets. One hidden vertex of each pair hits all, optimally."""

import numpy as np
from tcsexam_fast._tasks.generating import graphs
from tcsexam_fast._tasks.generating.text import line, rows

from tcsexam_fast import Generated

SETS_PER_PAIR = {3: 3, 4: 3, 6: 2}
"""By their size."""


def generate(rng: np.random.Generator, size: int, index: int) -> Generated:
    num_pairs = size // 2
    new_number = rng.permutation(2 * num_pairs)
    families = [np.arange(2 * num_pairs).reshape(-1, 2)]
    for width, count in SETS_PER_PAIR.items():
        families.append(graphs.planted_clauses(rng, num_pairs, count * num_pairs, width))
    sets = b"".join(rows(np.sort(new_number[family]) + 1) for family in families).splitlines(True)
    shuffled = b"".join(sets[position] for position in rng.permutation(len(sets)))
    return Generated(
        files=(line("p hs", 2 * num_pairs, len(sets)) + shuffled,),
        answer=(line(num_pairs) + graphs.vertex_lines(new_number[::2]),),
        best_known=num_pairs,
    )
