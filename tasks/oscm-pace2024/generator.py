"""Free vertices at hidden places along the fixed layer, with edges scattered around each place."""

import numpy as np
from tcsexam_fast._tasks.generating import graphs
from tcsexam_fast._tasks.generating.text import line, rows

from tcsexam_fast import Generated

MEAN_DEGREES = (4, 2, 3)
SPREADS = (20, 200)
BLOCK, SIFTING_ROUNDS = 1500, 4


def generate(rng: np.random.Generator, size: int, index: int, difficulty: str) -> Generated:
    num_fixed = int(size * rng.uniform(0.8, 1.6))
    free = rng.integers(0, size, size * MEAN_DEGREES[index % len(MEAN_DEGREES)])
    spread = min(SPREADS[index % len(SPREADS)], num_fixed / 3)
    fixed = np.rint(rng.laplace(free * num_fixed / size, spread)).astype(np.int64)
    new_number = num_fixed + rng.permutation(size)
    edges = graphs.pairs(fixed, new_number[free])
    edges = graphs.distinct_arcs(edges[(fixed >= 0) & (fixed < num_fixed)])
    instance = line("p ocr", num_fixed, size, len(edges)) + rows(edges + 1)
    if difficulty == "easy":
        return Generated((instance,), (rows(new_number + 1),))
    order = _sifted(edges[:, 0], edges[:, 1] - num_fixed, size)
    return Generated((instance,), (rows(order + num_fixed + 1),), is_optimal=False)


def _sifted(fixed: graphs.Integers, free: graphs.Integers, size: int) -> graphs.Integers:
    """From the order by barycentres, each vertex moves to its best place within its block."""
    centres = np.bincount(free, fixed, size) / np.bincount(free, minlength=size).clip(min=1)
    blocks = np.array_split(np.argsort(centres, kind="stable"), -(-size // BLOCK))
    for block in blocks:
        is_own = np.isin(free, block)
        used, columns = np.unique(fixed[is_own], return_inverse=True)
        block.sort()
        table = np.zeros((len(block), len(used)))
        table[np.searchsorted(block, free[is_own]), columns] = 1
        crossings = table @ (table.cumsum(axis=1) - table).T
        order = np.argsort(centres[block], kind="stable")
        for vertex in np.tile(order, SIFTING_ROUNDS):
            others = order[order != vertex]
            changes = (crossings[others, vertex] - crossings[vertex, others]).cumsum()
            order = np.insert(others, np.append(0, changes).argmin(), vertex)
        block[:] = block[order]
    return np.concatenate(blocks)
