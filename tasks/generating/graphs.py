"""Random graphs and their file formats. Vertices count from 0 here, and from 1 in files.

Generators plant an answer on convenient vertex numbers, and then hide it with `shuffled`.
"""

from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from .text import line, rows

Integers: TypeAlias = NDArray[np.int64]


def pairs(first: Integers, second: Integers) -> Integers:
    """A row for each pair of corresponding entries, after broadcasting."""
    return np.stack(np.broadcast_arrays(first, second), axis=-1).reshape(-1, 2)


def pairs_within(groups: Integers) -> Integers:
    """The edges that make a clique of each row."""
    first, second = np.triu_indices(groups.shape[1], 1)
    return pairs(groups[:, first], groups[:, second])


def distinct_arcs(arcs: Integers) -> Integers:
    """Sorted, without loops and repeats."""
    arcs = arcs[arcs[:, 0] != arcs[:, 1]]
    bound = int(arcs.max(initial=0)) + 1
    codes = np.sort(arcs[:, 0] * bound + arcs[:, 1])
    codes = codes[np.diff(codes, prepend=-1) != 0]
    return pairs(codes // bound, codes % bound)


def distinct_edges(edges: Integers) -> Integers:
    """Likewise, and with the lower end first."""
    return distinct_arcs(np.sort(edges, axis=1))


def shuffled(rng: np.random.Generator, size: int, edges: Integers) -> tuple[Integers, Integers]:
    """A new number for each vertex, and the distinct edges under those numbers."""
    new_number = rng.permutation(size)
    return new_number, distinct_edges(new_number[edges])


def planted_clauses(rng: np.random.Generator, num_pairs: int, count: int, width: int) -> Integers:
    """At most `count` rows of numbers below twice `num_pairs`, from distinct pairs (2i, 2i + 1).

    The even numbers meet every row. So do the odd ones, lest frequency tell them apart.
    """
    chosen = np.sort(rng.integers(0, num_pairs, (count, width)), axis=1)
    parities = rng.integers(1, 2**width - 1, (count, 1)) >> np.arange(width) & 1
    clauses: Integers = 2 * chosen + parities
    return clauses[np.diff(chosen, axis=1).all(axis=1)]


def pace_file(problem: str, size: int, edges: Integers) -> bytes:
    return line("p", problem, size, len(edges)) + rows(edges + 1)


def dimacs_file(size: int, edges: Integers) -> bytes:
    return line("p edge", size, len(edges)) + rows(edges + 1, prefix="e ")


def adjacency_lines(size: int, arcs: Integers) -> bytes:
    """A line for each number below `size`, with the heads of its arcs. They must be sorted."""
    starts = np.searchsorted(arcs[:, 0], np.arange(size + 1)).tolist()
    heads = (arcs[:, 1] + 1).tolist()
    return b"".join(line(*heads[start:end]) for start, end in pairwise(starts))


def vertex_lines(vertices: Integers) -> bytes:
    return rows(np.sort(vertices) + 1)
