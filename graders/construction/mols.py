"""What goes with mols.pyx. _verify/constructions/helpers.py has the contract."""

import math
from itertools import combinations

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from tcsexam_fast._verify.constructions.lean_terms import Term
from tcsexam_fast._verify.constructions.objects import (
    number_rows,
)
from tcsexam_fast._verify.constructions.plain import (
    Params,
    Value,
)
from tcsexam_fast._verify.constructions.plots import (
    ALARM,
    SIDE,
    Picture,
    hue,
)
from tcsexam_fast._verify.constructions.recipes import (
    Recipe,
)
from tcsexam_fast._verify.constructions.witness import AnyWitness, Array


def confirms(witness: AnyWitness, params: Params, value: Value) -> bool:
    rows = number_rows(witness)
    order = params["order"]
    squares = [rows[start : start + order] for start in range(0, len(rows), order)]
    lines = rows + [list(column) for square in squares for column in zip(*square, strict=True)]
    cells = [[symbol for row in square for symbol in row] for square in squares]
    return (
        len(squares) == value
        and all(sorted(line) == list(range(order)) for line in lines)
        and all(len(set(zip(*pair, strict=True))) == order**2 for pair in combinations(cells, 2))
    )


def draw(picture: Picture) -> None:
    rows = number_rows(picture.witness)
    order = len(rows[0])
    across = math.ceil(math.sqrt(len(rows) // order))
    side = SIDE / (across * (order + 1) - 1)
    picture.height = side * (math.ceil(len(rows) / order / across) * (order + 1) - 1)

    def corner(square: int, row: int, column: int) -> tuple[float, float]:
        down, right = divmod(square, across)
        return side * (right * (order + 1) + column), side * (down * (order + 1) + row)

    for index, symbols in enumerate(rows):
        for column, symbol in enumerate(symbols):
            x, y = corner(*divmod(index, order), column)
            picture.cell(x, y, side, hue(symbol, order))
            picture.label(x + side / 2, y + side / 2, symbol, side / 2)
    for square in set(picture.culprit[:2]):
        for row, column in (picture.culprit[2:4], picture.culprit[4:]):
            picture.cell(*corner(square, row, column), side, "none", ALARM)


def lean_term(witness: AnyWitness, params: Params, value: str) -> Term:
    rows = number_rows(witness)
    order = len(rows[0])
    symbol = f"Fin.ofNat {order} (witnessEntry ({order} * square + r.val) c.val)"
    return Term(rows, f"(List.range {value}).map fun square r c => {symbol}", (order, value))


def field_squares(prime: int, count: int) -> Array:
    cells = np.arange(prime)
    return np.array([(slope * cells[:, None] + cells) % prime for slope in range(1, count + 1)])


def _relettered(rng: Generator, squares: Array) -> ArrayLike:
    return [rng.permutation(len(square))[square] for square in squares]


RECIPE = Recipe(lambda rng: field_squares(23, 7), np.uint8, _relettered)
