"""A satisfiable formula as a sparse graph: triangles for variables, and a vertex for each clause.

The third corner of a triangle has no other neighbour, so each triangle needs a vertex of its own.
The true literals are one from each and dominate all clauses, so they are optimal.
"""

import numpy as np
from tcsexam_fast._tasks.generating import graphs
from tcsexam_fast._tasks.generating.text import line

from tcsexam_fast import Generated

VERTICES_PER_VARIABLE = 7
CLAUSE_WIDTH = 3


def generate(rng: np.random.Generator, size: int, index: int) -> Generated:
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
