"""What goes with ramsey.pyx. _verify/constructions/helpers.py has the contract."""

from itertools import combinations

import numpy as np

from tcsexam_fast._verify.constructions.objects import (
    neighbour_sets,
)
from tcsexam_fast._verify.constructions.plain import Params, Value
from tcsexam_fast._verify.constructions.plots import Picture, draw_graph
from tcsexam_fast._verify.constructions.recipes import Recipe, baseline_of, relabelled
from tcsexam_fast._verify.constructions.witness import AnyWitness


def confirms(witness: AnyWitness, params: Params, value: Value) -> bool:
    def has_clique(joined: list[set[int]], candidates: set[int], size: int) -> bool:
        if size == 0 or len(candidates) < size:
            return size == 0
        return any(
            has_clique(
                joined, {each for each in candidates & joined[first] if each > first}, size - 1
            )
            for first in candidates
        )

    red = neighbour_sets(witness, params.get("n", 0))
    vertices = set(range(len(red)))
    blue = [vertices - neighbours for neighbours in red]
    return len(red) == value and not (
        has_clique(red, vertices, params["s"]) or has_clique(blue, vertices, params["t"])
    )


def draw(picture: Picture) -> None:
    draw_graph(picture, list(combinations(picture.culprit, 2)))


RECIPE = Recipe(baseline_of("ramsey-r55"), np.uint8, relabelled, {"s": 5, "t": 5})
