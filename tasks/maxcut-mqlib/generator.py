"""Frustrated loops: a sum of short cycles, each with one weight against the hidden sides.

An edge is content if it is cut and positive, or uncut and negative. By parity, every split leaves
an edge of each cycle discontent. The hidden one leaves only one, so it is optimal for the sum.
Instances take turns among unit, integer and fractional strengths of the cycles.
"""

import numpy as np
from tcsexam_fast._tasks.generating import graphs
from tcsexam_fast._tasks.generating.text import line, rows

from tcsexam_fast import Generated

CYCLE_LENGTH = 5
EIGHTHS = 8


def generate(rng: np.random.Generator, size: int, index: int) -> Generated:
    sides = rng.integers(0, 2, size)
    cycles = rng.integers(0, size, (size, CYCLE_LENGTH))
    cycles = cycles[(cycles != np.roll(cycles, 1, axis=1)).all(axis=1)]
    following = np.roll(cycles, 1, axis=1)
    signs = np.where(sides[cycles] != sides[following], 1, -1)
    signs[:, 0] *= -1
    count = (len(cycles), 1)
    strengths = (1, rng.integers(1, 100, count), rng.integers(1, 100, count) / EIGHTHS)[index % 3]

    ends = np.sort(graphs.pairs(cycles, following), axis=1)
    codes, edge_of = np.unique(ends[:, 0] * size + ends[:, 1], return_inverse=True)
    weights = np.bincount(edge_of, (signs * strengths).ravel())
    first, second = np.divmod(codes[weights != 0], size)
    weights = weights[weights != 0]
    edges = zip((first + 1).tolist(), (second + 1).tolist(), weights.tolist(), strict=True)
    return Generated(
        files=(line(size, len(weights)) + b"".join(b"%d %d %.12g\n" % edge for edge in edges),),
        answer=(rows(sides),),
        best_known=float(weights[sides[first] != sides[second]].sum()),
    )
