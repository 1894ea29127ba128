"""Disjoint cycles among random arcs. One hidden vertex of each meets all cycles, and is optimal.

The hidden vertices are the lowest, and arcs between the others only ever lead upwards.
"""

import numpy as np
from tcsexam_fast._tasks.generating import graphs
from tcsexam_fast._tasks.generating.text import line

from tcsexam_fast import Generated

CYCLE_LENGTH = 4
ARCS_PER_VERTEX = (5, 3, 8)


def generate(rng: np.random.Generator, size: int, index: int) -> Generated:
    num_cycles = size // CYCLE_LENGTH
    size = num_cycles * CYCLE_LENGTH
    others = np.sort(rng.permutation(np.arange(num_cycles, size)).reshape(num_cycles, -1))
    cycles = np.column_stack([np.arange(num_cycles), others])
    arcs = rng.integers(0, size, (size * ARCS_PER_VERTEX[index % len(ARCS_PER_VERTEX)], 2))
    avoids_hidden = arcs.min(axis=1) >= num_cycles
    arcs[avoids_hidden] = np.sort(arcs[avoids_hidden])
    arcs = np.concatenate([arcs, graphs.pairs(cycles, np.roll(cycles, -1, axis=1))])
    new_number = rng.permutation(size)
    arcs = graphs.distinct_arcs(new_number[arcs])
    return Generated(
        files=(line(size, len(arcs), 0) + graphs.adjacency_lines(size, arcs),),
        answer=(graphs.vertex_lines(new_number[:num_cycles]),),
        best_known=num_cycles,
    )
