"""Planted ground states of spin glasses: Wishart, tile and XORSAT planting in turn.

Each family gives couplings whose energy, the sum of J s s over the edges, is least where all spins
are 1. The signs are then flipped around random vertices. The least energy is the heaviest cut.
"""

import math

import numpy as np
from tcsexam_fast._tasks.generating import graphs, planted
from tcsexam_fast._tasks.generating.graphs import Integers
from tcsexam_fast._tasks.generating.text import line, rows

from tcsexam_fast import Generated

CYCLE_LENGTH = 5
EIGHTHS = 8
WISHART_SHARE = 0.75  # Vectors for each spin. Fewer make the ground state harder to find.
WISHART_BLOCK = 256


def generate(rng: np.random.Generator, size: int, index: int, difficulty: str) -> Generated:
    return (_easy if difficulty == "easy" else _hard)(rng, size, index)


def _easy(rng: np.random.Generator, size: int, index: int) -> Generated:
    """Frustrated loops: a sum of short cycles, each with one weight against the hidden sides.

    An edge is content if it is cut and positive, or uncut and negative. By parity, every split
    leaves an edge of each cycle discontent. The hidden one leaves only one, so it is optimal.
    Instances take turns among unit, integer and fractional strengths of the cycles.
    """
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


def _hard(rng: np.random.Generator, size: int, index: int) -> Generated:
    edges, couplings = (_wishart, _tiles, _xorsat)[index % 3](rng, size)
    edges = np.sort(rng.permutation(size)[edges], axis=1)
    codes, edge_of = np.unique(edges[:, 0] * size + edges[:, 1], return_inverse=True)
    first, second = np.divmod(codes, size)
    sides = rng.integers(0, 2, size)
    is_cut = sides[first] != sides[second]
    weights = np.bincount(edge_of, couplings).astype(np.int64) * np.where(is_cut, -1, 1)
    table = np.column_stack([first + 1, second + 1, weights])[weights != 0]
    return Generated(
        (line(size, len(table)) + rows(table),), (rows(sides),), int(weights[is_cut].sum())
    )


def _wishart(rng: np.random.Generator, size: int) -> tuple[Integers, Integers]:
    """The energy is a sum of squares of vectors that each sum to 0 (Hamze and others, 2020)."""
    edges, couplings = [], []
    for block in np.array_split(np.arange(size), -(-size // WISHART_BLOCK)):
        half = rng.integers(1, 4, (max(1, int(WISHART_SHARE * len(block))), len(block) // 2))
        vectors = np.zeros((len(half), len(block)), np.int64)
        vectors[:, : 2 * half.shape[1]] = np.hstack([half, -half])
        vectors = rng.permuted(vectors, axis=1)
        edges.append(graphs.pairs_within(block[None]))
        couplings.append((vectors.T @ vectors)[np.triu_indices(len(block), 1)])
    return np.concatenate(edges), np.concatenate(couplings)


def _tiles(rng: np.random.Generator, size: int) -> tuple[Integers, Integers]:
    """Every other square of a torus has one weak, frustrating edge (Perera and others, 2020)."""
    side = max(2, math.isqrt(size) // 2 * 2)
    row, column = np.nonzero(np.indices((side, side)).sum(axis=0) % 2)
    steps = (0, 0), (0, 1), (1, 1), (1, 0)
    corners = np.stack([(row + a) % side * side + (column + b) % side for a, b in steps], axis=1)
    couplings = rng.permuted(np.tile([1, -1, -2, -2], (len(corners), 1)), axis=1)
    return graphs.pairs(corners, np.roll(corners, 1, axis=1)), couplings.ravel()


def _xorsat(rng: np.random.Generator, size: int) -> tuple[Integers, Integers]:
    """Each equation is a square, (a + b + c - 2 t - z)², with a spin t of its own and z for 1."""
    count = (size - 1) // 2
    triples = planted.parity_checks(rng, count)
    own = count + np.arange(len(triples))
    members = np.column_stack([triples, own, np.full(len(own), size - 1)])
    # Of the four ways to satisfy it, any may be the hidden one.
    ways = np.array([[1, 1, 1, -2, -1], [1, -1, -1, 2, -1], [-1, 1, -1, 2, -1], [-1, -1, 1, 2, -1]])
    factors = graphs.pairs_within(rng.choice(ways, len(own)))
    return graphs.pairs_within(members), factors.prod(axis=1)
