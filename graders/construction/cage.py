"""What goes with cage.pyx. _verify/constructions/helpers.py has the contract."""

from itertools import product

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from tcsexam_fast._verify.constructions.lean_terms import Term
from tcsexam_fast._verify.constructions.objects import neighbour_sets
from tcsexam_fast._verify.constructions.plain import Params, Value, has_girth
from tcsexam_fast._verify.constructions.plots import Picture, draw_graph_with_cycle
from tcsexam_fast._verify.constructions.recipes import Recipe, renumbered
from tcsexam_fast._verify.constructions.witness import AnyWitness


def confirms(witness: AnyWitness, params: Params, value: Value) -> bool:
    graph = neighbour_sets(witness, params.get("n", 0))
    regular = set(map(len, graph)) == {params["degree"]}
    return len(graph) == value and regular and has_girth(graph, params["girth"])


def draw(picture: Picture) -> None:
    draw_graph_with_cycle(picture)


def lean_term(witness: AnyWitness, params: Params, value: str) -> Term:
    rows = [sorted(neighbours) for neighbours in neighbour_sets(witness)]
    text = f"⟨{value}, fun u v => (witnessTable.getD u #[]).contains v⟩"
    return Term(rows, text, (len(rows[0]), params["girth"], value))


def _projective_plane(rng: Generator) -> ArrayLike:
    """The incidence graph of the plane of order 11, which is the (12,6) cage."""
    points = np.array([p for p in product(range(11), repeat=3) if next(filter(None, p), 0) == 1])
    point, line = np.nonzero(points @ points.T % 11 == 0)
    return np.column_stack([point, len(points) + line])


RECIPE = Recipe(_projective_plane, np.int64, renumbered)
