"""Model RB, weighted regular XORSAT, and hard random clauses over a hidden cover, in turn."""

import numpy as np
from numpy.typing import NDArray
from tcsexam_fast._tasks.generating import planted
from tcsexam_fast._tasks.generating.text import line, rows

from tcsexam_fast import Generated

HARD_PER_VARIABLE = 3
MAX_WEIGHT = 1000
COVER_WIDTH, COVER_DEGREE, COVER_SHARE = 4, 24, 0.455


def generate(rng: np.random.Generator, size: int, index: int, difficulty: str) -> Generated:
    return (_easy if difficulty == "easy" else _hard)(rng, size, index)


def _easy(rng: np.random.Generator, size: int, index: int) -> Generated:
    """Random hard clauses that a hidden assignment satisfies, and soft ones of one or two literals.

    Every second instance is unweighted. The soft clauses ignore the hidden assignment, so it is
    seldom the best, and there is no K.
    """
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


def _hard(rng: np.random.Generator, size: int, index: int) -> Generated:
    """Each family is stated for true variables, and the signs are then flipped at random."""
    hard = np.zeros((0, 1), np.int64)
    if index % 3 == 1:
        # Of a triple's eight clauses, these four hold if an even number of its variables is false.
        signs = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])
        triples = planted.parity_checks(rng, size) + 1
        soft, values = (triples[:, None] * signs).reshape(-1, 3), np.ones(size, bool)
        weights = rng.integers(MAX_WEIGHT // 2, MAX_WEIGHT, len(triples)).repeat(len(signs))
    else:
        if index % 3 == 0:
            size, hard, spared = planted.model_rb(rng, size)
            values = ~np.isin(np.arange(size), spared)
        else:
            values = planted.hidden_subset(rng, size, COVER_SHARE)
            hard = planted.hit_sets(rng, values, np.full(size, COVER_DEGREE), COVER_WIDTH)
        hard, soft, weights = hard + 1, -np.arange(1, size + 1)[:, None], np.ones(size, np.int64)
    cost = int(weights[(values[abs(soft) - 1] != (soft > 0)).all(axis=1)].sum())
    flips, top = rng.choice([1, -1], size), int(weights.sum()) + 1
    parts = [line("p wcnf", size, len(hard) + len(soft), top)]
    for table, column in ((hard, np.full(len(hard), top)), (soft, weights)):
        literals = rng.permuted(table * flips[abs(table) - 1], axis=1)
        parts.append(rows(rng.permutation(np.column_stack([column, literals])), suffix=" 0"))
    digits = np.where(values == (flips > 0), b"1", b"0").tobytes()
    answer = line("o", cost) + b"s SATISFIABLE\nv " + digits + b"\n"
    return Generated((b"".join(parts),), (answer,), cost, is_optimal=index % 3 != 2)
