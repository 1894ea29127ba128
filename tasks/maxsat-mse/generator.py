"""Random hard clauses that a hidden assignment satisfies, and soft ones of one or two literals.

Every second instance is unweighted. The soft clauses ignore the hidden assignment, so it is seldom
the best, and there is no K.
"""

import numpy as np
from numpy.typing import NDArray
from tcsexam_fast._tasks.generating.text import line, rows

from tcsexam_fast import Generated

HARD_PER_VARIABLE = 3
MAX_WEIGHT = 1000


def generate(rng: np.random.Generator, size: int, index: int) -> Generated:
    hidden = rng.integers(0, 2, size + 1).astype(bool)

    def clauses(count: int, width: int) -> NDArray[np.int64]:
        variables = rng.integers(1, size + 1, (count, width))
        return np.where(rng.integers(0, 2, variables.shape), variables, -variables)

    def satisfied(table: NDArray[np.int64]) -> NDArray[np.bool_]:
        return np.asarray((hidden[np.abs(table)] == (table > 0)).any(axis=1))

    # The opposite assignment satisfies them too, so that the signs do not give the hidden one away.
    hard = clauses(HARD_PER_VARIABLE * size * 4 // 3, 3)
    hard = hard[satisfied(hard) & satisfied(-hard)]
    soft = [clauses(size, 1), clauses(size, 2)]
    weights = rng.integers(1, 2 if index % 2 else MAX_WEIGHT, (len(soft), size))
    top = int(weights.sum()) + 1
    cost = int(weights[~np.stack([satisfied(table) for table in soft])].sum())

    parts = [line("p wcnf", size, len(hard) + weights.size, top), rows(hard, f"{top} ", " 0")]
    for column, table in zip(weights, soft, strict=True):
        parts.append(rows(np.column_stack([column, table]), suffix=" 0"))
    digits = np.where(hidden[1:], b"1", b"0").tobytes()
    return Generated(
        files=(b"".join(parts),),
        answer=(line("o", cost) + b"s SATISFIABLE\nv " + digits + b"\n",),
    )
