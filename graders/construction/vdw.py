"""What goes with vdw.pyx. _verify/constructions/helpers.py has the contract."""

import math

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
    FILL,
    INK,
    SIDE,
    Picture,
    hue,
)
from tcsexam_fast._verify.constructions.recipes import (
    Recipe,
    baseline_of,
)
from tcsexam_fast._verify.constructions.witness import AnyWitness, Array


def confirms(witness: AnyWitness, params: Params, value: Value) -> bool:
    colours = [colour for row in number_rows(witness) for colour in row]
    terms = params["k"]
    if len(colours) != value or not set(colours) <= set(range(params.get("colours", 2))):
        return False
    return all(
        len(set(colours[start : start + terms * step : step])) > 1
        for step in range(1, len(colours))
        for start in range(len(colours) - (terms - 1) * step)
    )


def draw(picture: Picture) -> None:
    colours = [colour for row in number_rows(picture.witness) for colour in row]
    across = min(len(colours), max(20, 10 * math.ceil(math.sqrt(len(colours)) / 8)))
    side = SIDE / max(across, 20)
    picture.height = side * math.ceil(len(colours) / across)
    count = max(colours) + 1
    fills = (FILL, INK) if count <= 2 else [hue(colour, count) for colour in range(count)]
    for at, colour in enumerate(colours):
        picture.cell(side * (at % across), side * (at // across), side, fills[colour])
    if picture.culprit:
        start, step = picture.culprit
        for at in range(start, start + step * picture.params["k"], step):
            picture.cell(side * (at % across), side * (at // across), side, ALARM, ALARM)


def lean_term(witness: AnyWitness, params: Params, value: str) -> Term:
    colours = [colour for row in number_rows(witness) for colour in row]
    return Term([colours], "fun position => Fin.ofNat 2 (witnessEntry 0 position)", (value,))


def _recoloured(rng: Generator, rows: Array) -> ArrayLike:
    return np.array(rows[0] ^ rng.integers(2, dtype=np.uint8))[:: rng.choice([1, -1])]


RECIPE = Recipe(baseline_of("vdw-w27"), np.uint8, _recoloured, {"k": 7}, copies=32)
