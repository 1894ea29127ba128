"""Random subgraphs of k-trees. One clique of k + 1 vertices is kept, so the width k is optimal."""

import numpy as np
from tcsexam_fast._tasks.generating import graphs
from tcsexam_fast._tasks.generating.text import line, rows

from tcsexam_fast import Generated

EDGE_SHARE = 0.6
PARENT_WINDOW = 2


def grow_bags(rng: np.random.Generator, parents: graphs.Integers, width: int) -> graphs.Integers:
    """Bag 0 has the vertices up to `width`. Each later bag has its parent's, with one replaced."""
    numbers = np.arange(len(parents))
    replaced = rng.integers(0, width + 1, len(parents))
    columns = []
    for slot in range(width + 1):
        # The nearest bag on the way to the root that replaced this slot, by pointer jumping.
        origin = np.where(replaced == slot, numbers, parents)
        while not np.array_equal(further := origin[origin], origin):
            origin = further
        columns.append(np.where(origin == 0, slot, width + origin))
    return np.column_stack(columns)


def generate(rng: np.random.Generator, size: int, index: int) -> Generated:
    width = min(10 + 2 * (index % 6), size // 3)
    numbers = np.arange(size - width)
    parents = np.maximum(0, numbers - rng.integers(1, PARENT_WINDOW + 1, len(numbers)))
    bags = grow_bags(rng, parents, width)
    edges = graphs.pairs(width + numbers[:, None], bags)
    edges = np.concatenate(
        [edges[rng.random(len(edges)) < EDGE_SHARE], graphs.pairs_within(bags[:1])]
    )
    new_number, edges = graphs.shuffled(rng, size, edges)
    answer = (
        line("s td", len(bags), width + 1, size)
        + rows(np.column_stack([numbers, new_number[bags]]) + 1, prefix="b ")
        + rows(graphs.pairs(parents, numbers)[1:] + 1)
    )
    return Generated(
        files=(graphs.pace_file("tw", size, edges),), answer=(answer,), best_known=width
    )
