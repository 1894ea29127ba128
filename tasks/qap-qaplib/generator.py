"""Takes turns among three of QAPLIB's families: uniform, on a grid, and with skewed flows."""

import math

import numpy as np
from tcsexam_fast._tasks.generating.text import line, rows

from tcsexam_fast import Generated


def generate(rng: np.random.Generator, size: int, index: int) -> Generated:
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
