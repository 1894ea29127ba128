"""Flat and quietly planted colourings, with the fewest colours that a random graph could have.

The classes are equal in size. In a flat graph a vertex has equally many neighbours in each other.
"""

import math

import numpy as np
from tcsexam_fast._tasks.generating import graphs, planted
from tcsexam_fast._tasks.generating.text import line, rows

from tcsexam_fast import Generated

DENSITIES = (0.5, 0.5, 0.3, 0.7, 0.7, 0.3)
MAX_DEGREE = 600


def generate(rng: np.random.Generator, size: int, index: int, difficulty: str) -> Generated:
    return (_easy if difficulty == "easy" else _hard)(rng, size, index)


def _easy(rng: np.random.Generator, size: int, index: int) -> Generated:
    """Random edges between hidden colour classes. A clique across them proves the optimum."""
    num_colours = min(5 + index % 6, size // 2)
    # Near this mean degree, a random graph stops being colourable with so many colours.
    degree = min(2 * num_colours * np.log(num_colours), size / 2)
    edges = rng.integers(0, size, (int(size * degree * 0.6), 2))
    edges = edges[edges[:, 0] % num_colours != edges[:, 1] % num_colours]
    clique = graphs.pairs_within(np.arange(num_colours)[None, :])
    new_number, edges = graphs.shuffled(rng, size, np.concatenate([edges, clique]))
    colours = np.argsort(new_number) % num_colours + 1
    return Generated(
        files=(graphs.dimacs_file(size, edges),),
        answer=(line(num_colours) + rows(colours),),
        best_known=num_colours,
    )


def _hard(rng: np.random.Generator, size: int, index: int) -> Generated:
    density = min(DENSITIES[index % len(DENSITIES)], MAX_DEGREE / size)
    count = next(k for k in range(2, size + 1) if _expects_colourings(size, density, k))
    width = -(-size // count)
    first, second = np.triu_indices(count, 1)
    inside = min(density * count / (count - 1), 1)
    if index % 2:
        drawn = rng.poisson(-math.log(max(1 - inside, 0.01)) * width**2 * len(first))
        pair, left, right = (
            rng.integers(bound, size=drawn) for bound in (len(first), width, width)
        )
    else:
        degrees = (inside * width + rng.random(len(first))).astype(np.int64).clip(max=width)
        pair = np.repeat(np.arange(len(first)), degrees)[:, None]
        turn = np.arange(len(pair))[:, None] - (degrees.cumsum() - degrees)[pair]
        lefts, rights, shifts = (planted.permutations(rng, len(first), width) for _ in range(3))
        places = np.arange(width)
        left, right = lefts[pair, places], rights[pair, (places + shifts[pair, turn]) % width]
    edges = graphs.pairs(left * count + first[pair], right * count + second[pair])
    new_number, edges = graphs.shuffled(rng, size, edges[edges.max(axis=1) < size])
    answer = line(count) + rows(np.argsort(new_number) % count + 1)
    return Generated((graphs.dimacs_file(size, edges),), (answer,), count, is_optimal=False)


def _expects_colourings(size: int, density: float, count: int) -> bool:
    """Whether a random graph has, on average, one with so many equal classes."""
    width = size / count
    ways = math.lgamma(size + 1) - count * math.lgamma(width + 1) - math.lgamma(count + 1)
    return ways + size * (width - 1) / 2 * math.log(1 - density) >= 0
