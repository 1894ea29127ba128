"""Takes turns among TSPLIB's distance types. No optimum is known."""

import numpy as np
from numpy.typing import NDArray
from tcsexam_fast._tasks.generating.text import line, rows
from tcsexam_fast._tasks.generating.tsplib import clustered, header, node_section, scattered

from tcsexam_fast import Generated

TYPES = ("EUC_2D", "EXPLICIT", "GEO", "ATT", "CEIL_2D", "EUC_2D")
LARGEST_MATRIX = 1_000


def generate(rng: np.random.Generator, size: int, index: int) -> Generated:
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
