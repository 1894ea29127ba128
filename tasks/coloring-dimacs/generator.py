"""Random edges between hidden colour classes. A clique across all classes proves the optimum."""

import numpy as np
from tcsexam_fast._tasks.generating import graphs
from tcsexam_fast._tasks.generating.text import line, rows

from tcsexam_fast import Generated


def generate(rng: np.random.Generator, size: int, index: int) -> Generated:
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
