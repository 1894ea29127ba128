"""A dense graph on k hidden independent sets, with a clique across them, which is thus optimal."""

import numpy as np
from tcsexam_fast._tasks.generating import graphs
from tcsexam_fast._tasks.generating.text import line

from tcsexam_fast import Generated

DENSITIES = (0.8, 0.76, 0.78)
SET_SIZE = 10


def generate(rng: np.random.Generator, size: int, index: int) -> Generated:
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
