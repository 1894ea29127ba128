"""What goes with girth5.pyx. _verify/constructions/helpers.py has the contract."""

import numpy as np

from tcsexam_fast._verify.constructions.lean_terms import Term
from tcsexam_fast._verify.constructions.objects import neighbour_sets
from tcsexam_fast._verify.constructions.plain import Params, Value, has_girth
from tcsexam_fast._verify.constructions.plots import Picture, draw_graph_with_cycle
from tcsexam_fast._verify.constructions.recipes import Recipe, baseline_of, renumbered
from tcsexam_fast._verify.constructions.witness import AnyWitness


def confirms(witness: AnyWitness, params: Params, value: Value) -> bool:
    graph = neighbour_sets(witness, params.get("n", 0))
    has_order = len(graph) == params.get("n", len(graph))
    return has_order and sum(map(len, graph)) == 2 * value and has_girth(graph, 5)


def draw(picture: Picture) -> None:
    draw_graph_with_cycle(picture)


def lean_term(witness: AnyWitness, params: Params, value: str) -> Term:
    graph = neighbour_sets(witness, params["n"])
    edges = [(u, v) for u, neighbours in enumerate(graph) for v in sorted(neighbours) if u < v]
    pairs = "witnessTable.toList.map fun row => (row[0]!.toNat, row[1]!.toNat)"
    return Term(edges, f"ofEdges {params['n']} ({pairs})", (value,))


RECIPE = Recipe(baseline_of("ex-c3c4-maxedges"), np.int64, renumbered)
