"""Model RB, and dense random graphs with a clique whose members have the usual degree."""

import math

import numpy as np
from tcsexam_fast._tasks.generating import graphs, planted
from tcsexam_fast._tasks.generating.graphs import Integers
from tcsexam_fast._tasks.generating.text import line

from tcsexam_fast import Generated

DENSITIES = (0.8, 0.76, 0.78)
SET_SIZE = 10
QUIET_DENSITY = 0.9
QUIET_EXCESS = 1.06  # Over the size at which a random graph stops having cliques.


def generate(rng: np.random.Generator, size: int, index: int, difficulty: str) -> Generated:
    return (_easy if difficulty == "easy" else _hard)(rng, size, index)


def _easy(rng: np.random.Generator, size: int, index: int) -> Generated:
    """A dense graph on k hidden independent sets, with a clique across them, which is optimal."""
    clique_size = max(2, size // SET_SIZE)
    density = DENSITIES[index % len(DENSITIES)]
    edges = graphs.pairs_within(np.arange(size)[None, :])
    edges = edges[edges[:, 0] % clique_size != edges[:, 1] % clique_size]
    # The clique's vertices get fewer other edges, so that their degrees do not stand out.
    thinner = density - (1 - density) * clique_size / (size - clique_size)
    chances = np.array([density, thinner, 1])[(edges < clique_size).sum(axis=1)]
    new_number, edges = graphs.shuffled(rng, size, edges[rng.random(len(edges)) < chances])
    return Generated(
        files=(graphs.dimacs_file(size, edges),),
        answer=(line(clique_size) + graphs.vertex_lines(new_number[:clique_size]),),
        best_known=clique_size,
    )


def _hard(rng: np.random.Generator, size: int, index: int) -> Generated:
    is_rb = index % 3 != 2
    size, missing, clique = (planted.model_rb if is_rb else _quiet)(rng, size)
    is_edge = np.ones((size, size), bool)
    is_edge[*missing.T] = False
    return Generated(
        files=(graphs.dimacs_file(size, np.argwhere(np.triu(is_edge, 1))),),
        answer=(line(len(clique)) + graphs.vertex_lines(clique),),
        best_known=len(clique),
        is_optimal=is_rb,
    )


def _quiet(rng: np.random.Generator, size: int) -> tuple[int, Integers, Integers]:
    """The size, the pairs that are no edges, and the clique."""
    usual = 1
    while math.log(math.comb(size, usual + 1)) > -math.comb(usual + 1, 2) * math.log(QUIET_DENSITY):
        usual += 1
    count = min(round(QUIET_EXCESS * usual), size // 2)
    more = size / (size - count)
    chances = (1 - QUIET_DENSITY) * np.array([(size - more * count) / (size - count), more, 0])
    pairs = graphs.pairs_within(np.arange(size)[None])
    is_missing = rng.random(len(pairs)) < chances[(pairs < count).sum(axis=1)]
    new_number, missing = graphs.shuffled(rng, size, pairs[is_missing])
    return size, missing, new_number[:count]
