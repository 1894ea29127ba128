"""Model RB, and regular random sets around a hidden one that is a little smaller than theirs."""

import numpy as np
from tcsexam_fast._tasks.generating import graphs, planted
from tcsexam_fast._tasks.generating.text import line, rows

from tcsexam_fast import Generated

SETS_PER_PAIR = {3: 3, 4: 3, 6: 2}
"""By their size."""
FAMILIES = ((4, 24, 0.455), (8, 24, 0.230))
"""The size of a set, the sets of a vertex, and the share of the vertices that is hidden."""


def generate(rng: np.random.Generator, size: int, index: int, difficulty: str) -> Generated:
    return (_easy if difficulty == "easy" else _hard)(rng, size, index)


def _easy(rng: np.random.Generator, size: int, index: int) -> Generated:
    """Disjoint pairs and random larger sets. One hidden vertex of each pair hits all, optimally."""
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


def _hard(rng: np.random.Generator, size: int, index: int) -> Generated:
    is_rb = index % 3 == 0
    if is_rb:
        size, sets, spared = planted.model_rb(rng, size)
        chosen = np.setdiff1d(np.arange(size), spared)
    else:
        width, degree, share = FAMILIES[index % 3 - 1]
        is_hidden = planted.hidden_subset(rng, size, share)
        sets = planted.hit_sets(rng, is_hidden, np.full(size, degree), width)
        chosen = np.flatnonzero(is_hidden)
    instance = line("p hs", size, len(sets)) + rows(np.sort(rng.permutation(sets), axis=1) + 1)
    answer = line(len(chosen)) + graphs.vertex_lines(chosen)
    return Generated((instance,), (answer,), len(chosen), is_optimal=is_rb)
