"""Points in the plane, and the TSPLIB files that hold them."""

import numpy as np
from numpy.typing import NDArray

from .text import line, rows


def scattered(rng: np.random.Generator, count: int, side: int) -> NDArray[np.int64]:
    return rng.integers(0, side, (count, 2))


def clustered(rng: np.random.Generator, count: int, side: int) -> NDArray[np.int64]:
    centres = scattered(rng, 3 + count // 100, side)
    spread = side / (6 * len(centres) ** 0.5)
    points = rng.normal(rng.choice(centres, count), spread)
    return np.abs(points).astype(np.int64)


def header(**values: object) -> bytes:
    return b"".join(line(key, ":", value) for key, value in values.items())


def node_section(title: str, values: NDArray[np.int64]) -> bytes:
    """A line for each node: its number, and its value or row of values."""
    return line(title) + rows(np.column_stack([np.arange(1, len(values) + 1), values]))
