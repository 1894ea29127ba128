"""Hidden cliques of mixed sizes, with edges dropped within them and added between them."""

import numpy as np
from tcsexam_fast._tasks.generating import graphs
from tcsexam_fast._tasks.generating.text import rows

from tcsexam_fast import Generated

LARGEST_CLUSTER = 16
NOISE = (0.2, 0.3, 0.4)


def generate(rng: np.random.Generator, size: int, index: int, difficulty: str) -> Generated:
    largest = min(LARGEST_CLUSTER, size // 2)
    smallest = 1 if difficulty == "easy" else 3 * largest // 4
    cluster_of = np.repeat(np.arange(size), rng.integers(smallest, largest + 1, size))[:size]
    nearby = np.arange(size)[:, None] + np.arange(1, largest)
    within = graphs.pairs(np.arange(size)[:, None], nearby)
    within = within[within[:, 1] < size]
    within = within[cluster_of[within[:, 0]] == cluster_of[within[:, 1]]]

    noise = NOISE[index % len(NOISE)] * (1 if difficulty == "easy" else 0.75)
    is_dropped = rng.random(len(within)) < noise
    between = rng.integers(0, size, (int(noise * len(within)) + 1, 2))
    between = between[cluster_of[between[:, 0]] != cluster_of[between[:, 1]]]
    new_number, edges = graphs.shuffled(rng, size, np.concatenate([within[~is_dropped], between]))
    edits = graphs.distinct_edges(new_number[np.concatenate([within[is_dropped], between])])
    return Generated(
        files=(graphs.pace_file("cep", size, edges),),
        answer=(rows(edits + 1),),
        is_optimal=difficulty == "easy",
    )
