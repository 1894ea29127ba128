"""Regular random graphs around a dominating set that is a little smaller than theirs."""

import numpy as np
from tcsexam_fast._tasks.generating import graphs, planted
from tcsexam_fast._tasks.generating.text import line

from tcsexam_fast import Generated

VERTICES_PER_VARIABLE = 7
CLAUSE_WIDTH = 3
FAMILIES = ((6, 0.174), (12, 0.113), (24, 0.071))
"""The degree, and the share of the vertices that is hidden."""


def generate(rng: np.random.Generator, size: int, index: int, difficulty: str) -> Generated:
    return (_easy if difficulty == "easy" else _hard)(rng, size, index)


def _easy(rng: np.random.Generator, size: int, index: int) -> Generated:
    """A satisfiable formula as a sparse graph: triangles for variables, and vertices for clauses.

    The third corner of a triangle has no other neighbour, so each triangle needs its own vertex.
    The true literals are one from each and dominate all clauses, so they are optimal.
    """
    num_variables = max(size // VERTICES_PER_VARIABLE, CLAUSE_WIDTH)
    literals = np.arange(2 * num_variables).reshape(-1, 2)
    triangles = np.column_stack([literals, literals.size + np.arange(num_variables)])
    num_clauses = num_variables * VERTICES_PER_VARIABLE - triangles.size
    clauses = graphs.planted_clauses(rng, num_variables, num_clauses, CLAUSE_WIDTH)
    clause_vertices = triangles.size + np.arange(len(clauses))
    edges = np.concatenate(
        [
            graphs.pairs_within(triangles),
            graphs.pairs(clause_vertices[:, None], clauses),
            rng.choice(clause_vertices, (len(clauses) * (index % 3) // 2, 2)),
        ]
    )
    size = triangles.size + len(clauses)
    new_number, edges = graphs.shuffled(rng, size, edges)
    return Generated(
        files=(graphs.pace_file("ds", size, edges),),
        answer=(line(num_variables) + graphs.vertex_lines(new_number[literals[:, 0]]),),
        best_known=num_variables,
    )


def _hard(rng: np.random.Generator, size: int, index: int) -> Generated:
    degree, share = FAMILIES[index % len(FAMILIES)]
    is_hidden = planted.hidden_subset(rng, size, share)
    hidden, others = np.flatnonzero(is_hidden), rng.permutation(np.flatnonzero(~is_hidden))
    ends = rng.permutation(np.repeat(hidden, degree))
    rest = rng.permutation(np.concatenate([ends[len(others) :], np.repeat(others, degree - 1)]))
    edges = [graphs.pairs(ends[: len(others)], others), rest[len(rest) % 2 :].reshape(-1, 2)]
    instance = graphs.pace_file("ds", size, graphs.distinct_edges(np.concatenate(edges)))
    answer = line(len(hidden)) + graphs.vertex_lines(hidden)
    return Generated((instance,), (answer,), len(hidden), is_optimal=False)
