"""Model RB, from sizes that a local search solves at once to those that take it hours."""

import numpy as np
from tcsexam_fast._tasks.generating import graphs, planted
from tcsexam_fast._tasks.generating.text import line

from tcsexam_fast import Generated

CLIQUE_SIZE = 4
EDGES_PER_VERTEX = (1.0, 0.25, 4.0, 4.5, 5.0, 5.5)


def generate(rng: np.random.Generator, size: int, index: int, difficulty: str) -> Generated:
    return (_easy if difficulty == "easy" else _hard)(rng, size, index)


def _easy(rng: np.random.Generator, size: int, index: int) -> Generated:
    """Disjoint cliques with random edges between them, which spare one hidden vertex in each.

    A cover can leave out at most one vertex of a clique, so leaving out the hidden ones is optimal.
    Within a set of instances the edges grow denser, from easy to hard.
    """
    num_cliques = size // CLIQUE_SIZE
    size = num_cliques * CLIQUE_SIZE
    cliques = np.arange(size).reshape(CLIQUE_SIZE, num_cliques).T
    count = int(size * EDGES_PER_VERTEX[index % len(EDGES_PER_VERTEX)])
    between = rng.integers(num_cliques, size, (count, 2))
    # The hidden vertices, which are the lowest, get their even share of the ends.
    num_hidden_ends = 2 * count // CLIQUE_SIZE
    between[:num_hidden_ends, 0] = rng.integers(0, num_cliques, num_hidden_ends)
    edges = np.concatenate([graphs.pairs_within(cliques), between])
    new_number, edges = graphs.shuffled(rng, size, edges)
    cover = new_number[num_cliques:]
    return Generated(
        files=(graphs.pace_file("td", size, edges),),
        answer=(line("s vc", size, len(cover)) + graphs.vertex_lines(cover),),
        best_known=len(cover),
    )


def _hard(rng: np.random.Generator, size: int, index: int) -> Generated:
    size, edges, spared = planted.model_rb(rng, size)
    cover = np.setdiff1d(np.arange(size), spared)
    answer = line("s vc", size, len(cover)) + graphs.vertex_lines(cover)
    return Generated((graphs.pace_file("td", size, edges),), (answer,), len(cover))
