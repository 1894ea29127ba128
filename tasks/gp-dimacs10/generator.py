"""Regular random graphs with four hidden blocks, which cut a little less than theirs would."""

import numpy as np
from tcsexam_fast._tasks.generating import graphs
from tcsexam_fast._tasks.generating.text import line, rows

from tcsexam_fast import Generated

NUM_BLOCKS = 4
GRID_SHARE = 0.9
DIAGONAL_SHARE = 0.6
FAMILIES = ((6, 0.29), (10, 0.385), (16, 0.455))
"""The degree, and the share of the edges that the hidden blocks cut."""


def generate(rng: np.random.Generator, size: int, index: int, difficulty: str) -> Generated:
    return (_easy if difficulty == "easy" else _hard)(rng, size, index)


def _easy(rng: np.random.Generator, size: int, index: int) -> Generated:
    """Meshes: a grid in two or three dimensions, with random diagonals and some edges missing."""
    dimensions = 2 + index % 2
    side = max(2, round(size ** (1 / dimensions) * rng.uniform(0.7, 1.2)))
    shares = {side**axis: GRID_SHARE for axis in range(dimensions)} | {side + 1: DIAGONAL_SHARE}
    parts = []
    for stride, share in shares.items():
        first = np.flatnonzero(rng.random(max(0, size - stride)) < share)
        second = first + stride
        # An edge must not wrap around the end of a row or of a plane.
        stays_inside = (first % side <= second % side) & (
            (first % side**2 <= second % side**2) | (dimensions == 2)
        )
        parts.append(graphs.pairs(first, second)[stays_inside])
    new_number, edges = graphs.shuffled(rng, size, np.concatenate(parts))
    arcs = graphs.distinct_arcs(np.concatenate([edges, edges[:, ::-1]]))
    slabs = np.argsort(new_number) * NUM_BLOCKS // size
    return Generated(
        files=(line(size, len(edges)) + graphs.adjacency_lines(size, arcs),), answer=(rows(slabs),)
    )


def _hard(rng: np.random.Generator, size: int, index: int) -> Generated:
    degree, share = FAMILIES[index % len(FAMILIES)]
    ends = rng.permutation(np.repeat(np.arange(size), degree))
    # The ends that are paired freely stay within their block one time in four.
    num_free = int(len(ends) * share * NUM_BLOCKS / (NUM_BLOCKS - 1)) // 2 * 2
    within = ends[num_free:][np.argsort(ends[num_free:] % NUM_BLOCKS, kind="stable")]
    new_number, edges = graphs.shuffled(
        rng, size, np.append(ends[:num_free], within).reshape(-1, 2)
    )
    arcs = graphs.distinct_arcs(np.concatenate([edges, edges[:, ::-1]]))
    instance = line(size, len(edges)) + graphs.adjacency_lines(size, arcs)
    return Generated((instance,), (rows(np.argsort(new_number) % NUM_BLOCKS),), is_optimal=False)
