"""Tours that are optimal since each of their edges is as short as any.

The cities are those of a random closed path on a square lattice. Or a matrix has a
cubic graph of cheapest edges, with a hidden tour in it, under a random price for each city.
"""

import math
from itertools import product
from random import Random

import numpy as np
from numpy.typing import NDArray
from tcsexam_fast._tasks.generating.text import line, rows
from tcsexam_fast._tasks.generating.tsplib import clustered, header, node_section, scattered

from tcsexam_fast import Generated

TYPES = ("EUC_2D", "EXPLICIT", "GEO", "ATT", "CEIL_2D", "EUC_2D")
LARGEST_MATRIX = 1_000
LATTICE_SHARES = (0.7, 0.8)
"""Of its points, those that are cities."""
STEP = 100
Point = tuple[int, int]


def generate(rng: np.random.Generator, size: int, index: int, difficulty: str) -> Generated:
    return (_easy if difficulty == "easy" else _hard)(rng, size, index)


def _easy(rng: np.random.Generator, size: int, index: int) -> Generated:
    """Takes turns among TSPLIB's distance types. No optimum is known."""
    kind = TYPES[index % len(TYPES)]
    if kind == "EXPLICIT" and size > LARGEST_MATRIX:
        kind = "EUC_2D"
    points = (clustered if index % 2 else scattered)(rng, size, max(10_000, 5 * size))
    if kind == "EXPLICIT":
        body = _road_distances(rng, points)
    elif kind == "GEO":
        body = _places_on_earth(rng, size)
    else:
        body = node_section("NODE_COORD_SECTION", points)
    start = header(NAME=f"random{size}", TYPE="TSP", DIMENSION=size, EDGE_WEIGHT_TYPE=kind)
    return Generated(files=(start + body + line("EOF"),), answer=(rows(rng.permutation(size) + 1),))


def _road_distances(rng: np.random.Generator, points: NDArray[np.int64]) -> bytes:
    direct = np.linalg.norm(points[:, None] - points, axis=2)
    roads = (direct * rng.uniform(1, 1.3, direct.shape)).astype(np.int64)
    triangle = b"".join(line(*row[: city + 1]) for city, row in enumerate(roads.tolist()))
    return header(EDGE_WEIGHT_FORMAT="LOWER_DIAG_ROW") + line("EDGE_WEIGHT_SECTION") + triangle


def _places_on_earth(rng: np.random.Generator, size: int) -> bytes:
    degrees = rng.integers((-60, -179), (70, 180), (size, 2)).tolist()
    minutes = rng.integers(0, 60, (size, 2)).tolist()
    return line("NODE_COORD_SECTION") + b"".join(
        line(city + 1, *(f"{d}.{m:02}" for d, m in zip(degrees[city], minutes[city], strict=True)))
        for city in range(size)
    )


def _hard(rng: np.random.Generator, size: int, index: int) -> Generated:
    if (index % 2 and size <= LARGEST_MATRIX) or size < 6:
        return _cubic(rng, size)
    side = math.ceil(math.sqrt(size / LATTICE_SHARES[index // 2 % 2])) + 1
    path = STEP * np.array(_closed_path(Random(rng.bytes(16)), size // 2 * 2, side))
    if size % 2:  # Such a path has an even length, so one city goes halfway along an edge.
        path = np.vstack([path, (path[0] + path[-1]) // 2])
    order = rng.permutation(size)
    start = header(NAME=f"lattice{size}", TYPE="TSP", DIMENSION=size, EDGE_WEIGHT_TYPE="EUC_2D")
    body = node_section("NODE_COORD_SECTION", path[order])
    answer = rows(np.argsort(order) + 1)
    return Generated((start + body + line("EOF"),), (answer,), size // 2 * 2 * STEP)


def _closed_path(random: Random, size: int, side: int) -> list[Point]:
    """Grows by pushing an edge out over a free square. Where none is left, the lattice grows."""
    first, second = (side // 2, side // 2), (side // 2 + 1, side // 2)
    following, untried = {first: second, second: first}, [(first, 1), (first, -1)]
    while len(following) < size:
        if not untried:
            side, untried = side + 1, list(product(following, (1, -1)))
        place = random.randrange(len(untried))
        untried[place], untried[-1] = untried[-1], untried[place]
        start, turn = untried.pop()
        end = following[start]
        dx, dy = turn * (end[1] - start[1]), turn * (start[0] - end[0])
        added = [(x + dx, y + dy) for x, y in (start, end)]
        if all(each not in following and min(each) >= 0 and max(each) < side for each in added):
            following.update(zip([start, *added], [*added, end], strict=True))
            untried += product([start, *added], (1, -1))
    path = [first]
    while len(path) < size:
        path.append(following[path[-1]])
    return path


def _cubic(rng: np.random.Generator, size: int) -> Generated:
    lengths = rng.integers(STEP // 10, STEP, (size, size))
    tour, partners = rng.permutation(size), rng.permutation(size)[size % 2 :].reshape(2, -1)
    for first, second in ((tour, np.roll(tour, 1)), partners):
        lengths[first, second] = lengths[second, first] = 0
    prices = rng.integers(STEP // 2, STEP, size)
    lengths += prices + prices[:, None]
    start = header(NAME=f"cubic{size}", TYPE="TSP", DIMENSION=size, EDGE_WEIGHT_TYPE="EXPLICIT")
    start += header(EDGE_WEIGHT_FORMAT="UPPER_ROW") + line("EDGE_WEIGHT_SECTION")
    triangle = b"".join(line(*row[city + 1 :]) for city, row in enumerate(lengths[:-1].tolist()))
    return Generated((start + triangle + line("EOF"),), (rows(tour + 1),), 2 * int(prices.sum()))
