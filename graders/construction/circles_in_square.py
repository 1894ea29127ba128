"""What goes with circles_in_square.pyx. _verify/constructions/helpers.py has the contract."""

from itertools import combinations, product

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from tcsexam_fast._verify.constructions.lean_terms import Term, over_one_denominator
from tcsexam_fast._verify.constructions.objects import number_rows
from tcsexam_fast._verify.constructions.plain import Params, Value, has_shape
from tcsexam_fast._verify.constructions.plots import ALARM, FILL, INK, SIDE, Picture
from tcsexam_fast._verify.constructions.recipes import Recipe, shuffled
from tcsexam_fast._verify.constructions.witness import AnyWitness, Witness


def confirms(witness: AnyWitness, params: Params, value: Value) -> bool:
    centres = number_rows(witness)
    return (
        has_shape(centres, params)
        and all(value <= coordinate <= 1 - value for centre in centres for coordinate in centre)
        and all(
            (x - u) ** 2 + (y - v) ** 2 >= 4 * value**2
            for (x, y), (u, v) in combinations(centres, 2)
        )
    )


def draw(picture: Picture) -> None:
    centres = [(float(x), float(y)) for x, y in number_rows(picture.witness)]
    stated = picture.witness.radius if isinstance(picture.witness, Witness) else None
    radius = float(picture.params.get("radius") or stated or picture.verdict.value or 0.01)
    picture.add("rect", width=SIDE, height=SIDE, fill="none", stroke=INK)
    for index in sorted(range(len(centres)), key=lambda index: index in picture.culprit):
        x, y = SIDE * centres[index][0], SIDE * (1 - centres[index][1])
        fill, stroke = (ALARM, ALARM) if index in picture.culprit else (FILL, INK)
        picture.add(
            "circle", cx=x, cy=y, r=SIDE * radius, fill=fill, fill_opacity=0.6, stroke=stroke
        )
        picture.label(x, y, index, min(16, 0.8 * SIDE * radius))


def lean_term(witness: AnyWitness, params: Params, value: str) -> Term:
    rows, denominator = over_one_denominator(witness)
    point = f"(mkRat row[0]! {denominator}, mkRat row[1]! {denominator})"
    return Term(rows, f"witnessTable.toList.map fun row => {point}", (value,))


def _shaken_grid(rng: Generator) -> ArrayLike:
    centres = np.array(list(product((np.arange(10) + 0.5) / 10, repeat=2)))
    return np.array(centres + rng.uniform(-0.001, 0.001, centres.shape))


RECIPE = Recipe(_shaken_grid, float, shuffled)
