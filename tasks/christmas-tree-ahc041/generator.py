"""A triangulated disc: a jittered grid in which each cell also has its shorter diagonal."""

import math
from random import Random

import numpy as np
from numpy.typing import NDArray
from tcsexam_fast._tasks.generating.text import line, rows

from tcsexam_fast import Generated

GREATEST_DEPTH = 10
STEPS_PER_VERTEX, MAX_STEPS, FIRST_TEMPERATURE = 200, 10_000_000, 40
CELL = 26
JITTER = 6  # Below a quarter of a cell, so that cells stay convex and no edges cross.


def generate(rng: np.random.Generator, size: int, index: int, difficulty: str) -> Generated:
    side = math.ceil(math.sqrt(4 * size / math.pi)) + 1
    points = np.indices((side, side)).reshape(2, -1).T * CELL
    from_centre = np.linalg.norm(points - points.mean(axis=0), axis=1)
    kept = rng.permutation(np.argsort(from_centre, kind="stable")[:size])
    points += rng.integers(0, 2 * JITTER + 1, points.shape)

    labels = np.full(len(points), -1)
    labels[kept] = np.arange(size)
    edges = np.sort(labels[_grid_edges(points, side)], axis=1)
    edges = np.unique(edges[edges[:, 0] >= 0], axis=0)
    weights = rng.integers(1, 101, size)
    instance = line(size, len(edges), GREATEST_DEPTH) + line(*weights) + rows(edges)
    if difficulty == "easy":
        parents = _forest(rng, size, edges).tolist()
    else:
        parents = _annealed(Random(rng.bytes(16)), edges, weights.tolist())
    files = (instance + rows(points[kept]),), (line(*parents),)
    return Generated(*files, is_optimal=difficulty == "easy")


def _annealed(random: Random, edges: NDArray[np.int64], weights: list[int]) -> list[int]:
    """From the baseline's trees, hangs a subtree from a neighbour of its top, or from none."""
    size, arcs = len(weights), np.vstack([edges, edges[:, ::-1]]).tolist()
    heaviest_first: list[list[int]] = [[] for _ in weights]
    for vertex, other in sorted(arcs, key=lambda arc: -weights[arc[1]]):
        heaviest_first[vertex].append(other)
    parents, depths = [-1] * size, [-1] * (size + 1)
    children: list[list[int]] = [[] for _ in depths]
    stack = [(root, -1) for root in sorted(range(size), key=lambda vertex: -weights[vertex])]
    while stack:
        vertex, parent = stack.pop()
        if depths[vertex] < 0 and depths[parent] < GREATEST_DEPTH:
            parents[vertex], depths[vertex] = parent, depths[parent] + 1
            children[parent].append(vertex)
            stack += [(other, vertex) for other in heaviest_first[vertex]]
    arcs += [[vertex, -1] for vertex in range(0, size, 5)]
    steps = min(STEPS_PER_VERTEX * size, MAX_STEPS)
    for step in range(steps):
        vertex, parent = arcs[int(random.random() * len(arcs))]
        change = depths[parent] + 1 - depths[vertex]
        least = FIRST_TEMPERATURE * (1 - step / steps) * math.log(1 - random.random())
        moved, gain = [vertex], 0
        for each in moved:
            gain += change * weights[each]
            if gain < least or each == parent or depths[each] + change > GREATEST_DEPTH:
                break
            moved += children[each]
        else:
            for each in moved:
                depths[each] += change
            children[parents[vertex]].remove(vertex)
            children[parent].append(vertex)
            parents[vertex] = parent
    return parents


def _grid_edges(points: NDArray[np.int64], side: int) -> NDArray[np.int64]:
    grid = np.arange(side * side).reshape(side, side)
    across = np.stack([grid[:, :-1], grid[:, 1:]], axis=-1).reshape(-1, 2)
    down = np.stack([grid[:-1], grid[1:]], axis=-1).reshape(-1, 2)
    corners = grid[:-1, :-1].reshape(-1, 1)
    diagonals = np.stack([corners + np.array([0, side + 1]), corners + np.array([1, side])])
    lengths = np.linalg.norm(points[diagonals[..., 0]] - points[diagonals[..., 1]], axis=-1)
    return np.vstack([across, down, diagonals[lengths.argmin(axis=0), np.arange(len(corners))]])


def _forest(rng: np.random.Generator, size: int, edges: NDArray[np.int64]) -> NDArray[np.int64]:
    """Each vertex draws a rank, and hangs from a neighbour of lower rank if it has one."""
    ranks = rng.integers(0, GREATEST_DEPTH + 1, size)
    arcs = np.vstack([edges, edges[:, ::-1]])
    arcs = arcs[ranks[arcs[:, 0]] > ranks[arcs[:, 1]]]
    parents = np.full(size, -1)
    np.maximum.at(parents, arcs[:, 0], arcs[:, 1])
    return parents
