"""Drezner's instances, whose optimum is known but lies in a narrow valley.

Only neighbours in a hidden grid or cubic graph have a flow, and only their places are 1 apart.
"""

import math

import numpy as np
from tcsexam_fast._tasks.generating import graphs
from tcsexam_fast._tasks.generating.text import line, rows

from tcsexam_fast import Generated


def generate(rng: np.random.Generator, size: int, index: int, difficulty: str) -> Generated:
    return (_easy if difficulty == "easy" else _hard)(rng, size, index)


def _easy(rng: np.random.Generator, size: int, index: int) -> Generated:
    """Takes turns among three of QAPLIB's families: uniform, on a grid, and with skewed flows."""
    shape = (size, size)
    if index % 3 == 0:
        upper = np.triu(rng.integers(0, 100, (2, *shape)), 1)
        flows, distances = upper + upper.transpose(0, 2, 1)
    elif index % 3 == 1:
        upper = np.triu(rng.integers(1, 11, shape) * (rng.random(shape) < 0.6), 1)
        flows = upper + upper.T
        row, column = np.divmod(np.arange(size), math.isqrt(size))
        distances = abs(row[:, None] - row) + abs(column[:, None] - column)
    else:
        flows = (10 ** rng.uniform(-3, 4, shape)).astype(np.int64)
        x, y = rng.uniform(0, 1_000, (2, size))
        distances = np.hypot(x[:, None] - x, y[:, None] - y).astype(np.int64)
    return Generated(
        files=(b"\n".join([line(size), rows(flows), rows(distances)]),),
        answer=(line(*(rng.permutation(size) + 1)),),
    )


def _hard(rng: np.random.Generator, size: int, index: int) -> Generated:
    places = np.arange(size)
    if index % 2:
        partners = rng.permutation(size)[size % 2 :].reshape(-1, 2)
        edges = np.concatenate([graphs.pairs(places, np.roll(places, 1)), partners])
    else:
        side = math.isqrt(size) + 1
        across = graphs.pairs(places, places + 1)[(places + 1) % side != 0]
        edges = np.concatenate([across, graphs.pairs(places, places + side)])
    first, second = graphs.distinct_edges(edges[edges.max(axis=1) < size]).T
    flows, distances = (
        np.zeros((size, size), np.int64),
        np.triu(rng.integers(2, 11, (size, size)), 1),
    )
    flows[first, second], distances[first, second] = rng.integers(1, 11, len(first)), 1
    facilities, locations = rng.permutation(size), rng.permutation(size)
    flows, distances = flows + flows.T, distances + distances.T
    tables = rows(flows[facilities][:, facilities]), rows(distances[locations][:, locations])
    answer = line(*np.argsort(locations)[facilities] + 1)
    return Generated((b"\n".join([line(size), *tables]),), (answer,), int(flows.sum()))
