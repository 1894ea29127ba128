"""What goes with tsp_gap.pyx. _verify/constructions/helpers.py has the contract."""

import math
from fractions import Fraction
from itertools import combinations, product
from typing import Any

import numpy as np

from tcsexam_fast._families import TspGap
from tcsexam_fast._verify.constructions.lean_terms import Term, over_one_denominator
from tcsexam_fast._verify.constructions.objects import (
    is_edge_list,
    neighbour_sets,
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
    MARGIN,
    SIDE,
    Picture,
    draw_graph,
)
from tcsexam_fast._verify.constructions.recipes import (
    Recipe,
    baseline_of,
    relabelled,
)
from tcsexam_fast._verify.constructions.witness import AnyWitness

Matrix = list[list[int]]

# The table has the costs, the point of the relaxation, and then what the instance's form needs.
_CERTIFICATE = """def certN : Nat := {cities}

instance : NeZero certN := ⟨by decide⟩

def certY (u v : Fin certN) : Nat := witnessEntry (certN + u.val) v.val

def claimedAlpha : Rat := (({p} : Nat) : Rat) / (({q} : Nat) : Rat)

/-- For each set of cities and each last one, the shortest path from city 0 through the set. -/
def shortestPaths : Array Nat := Id.run do
  let mut table := (Array.replicate (2 ^ certN * certN) {too_long}).set! certN 0
  for half in [1:2 ^ (certN - 1)] do
    let cities := 2 * half + 1
    let members := (List.range certN).filter cities.testBit
    for last in members.tail do
      let before := (cities ^^^ 2 ^ last) * certN
      let best := members.foldl (init := {too_long}) fun best previous =>
        min best (table[before + previous]! + witnessEntry previous last)
      table := table.set! (cities * certN + last) best
  return table

def certW (cities : Nat) (last : Fin certN) : Nat := shortestPaths[cities * certN + last.val]!

"""
_POINTS = """def certPX (u : Fin certN) : Int := witnessTable[2 * certN + u.val]![0]!

def certPY (u : Fin certN) : Int := witnessTable[2 * certN + u.val]![1]!

"""
_GRAPH = """def certDist (u v : Fin certN) : Nat := witnessEntry u.val v.val

def certAdj (u v : Fin certN) : Nat := if certDist u v = 1 then 1 else 0

def certPaths : List (List Nat) :=
  (witnessTable.toList.drop (2 * certN)).map fun row => row.toList.map Int.toNat

"""
_NUM_CHECKS = 9  # The finite hypotheses of the task's lemma `gapLB_of_cert`.


def confirms(witness: AnyWitness, params: Params, value: Value) -> bool:
    """Takes a point of the relaxation from the fast solver, as a hint that it does not trust.

    It tests the point against every set of cities, and finds the best tour by the whole textbook
    recurrence.
    """
    costs = _costs(witness, params)
    cities = range(len(costs))
    is_metric = all(
        costs[a][b] == costs[b][a] <= costs[a][c] + costs[c][b] and (costs[a][b] > 0) == (a != b)
        for a, b, c in product(cities, repeat=3)
    )
    if not is_metric or len(costs) != params["n"]:
        return False
    weights, denominator = TspGap.subtour_point(costs)
    total = sum(costs[a][b] * weights[a][b] for a, b in combinations(cities, 2))
    return _is_feasible(weights, denominator) and value * total <= best_tour(costs) * denominator


def _costs(witness: AnyWitness, params: Params) -> Matrix:
    rows: list[list[Any]]
    if params["form"] == "rectilinear":
        points = number_rows(witness)
        rows = [[abs(x - u) + abs(y - v) for u, v in points] for x, y in points]
    elif params["form"] == "graph" or isinstance(witness, bytes) or is_edge_list(witness):
        graph = neighbour_sets(witness, params.get("n", 0))
        cities = range(len(graph))
        rows = [[0 if a == b else 1 if b in graph[a] else math.inf for b in cities] for a in cities]
        for via, a, b in product(cities, repeat=3):
            rows[a][b] = min(rows[a][b], rows[a][via] + rows[via][b])
    else:
        rows = number_rows(witness)
    entries = [Fraction(entry) for row in rows for entry in row]
    scale = Fraction(
        math.lcm(*(entry.denominator for entry in entries)),
        math.gcd(*(entry.numerator for entry in entries)),
    )
    return [[int(entry * scale) for entry in row] for row in rows]


def _is_feasible(weights: Matrix, denominator: int) -> bool:
    cities = len(weights)
    for a, row in enumerate(weights):
        symmetric = all(0 <= weight == weights[b][a] <= denominator for b, weight in enumerate(row))
        if not symmetric or row[a] != 0 or not sum(row) == 2 * denominator > 0:
            return False
    sets = np.arange(1, 2 ** (cities - 1))
    crossing = np.zeros_like(sets)
    for a, b in combinations(range(cities), 2):
        if weights[a][b]:
            crossing += weights[a][b] * ((sets >> a ^ sets >> b) & 1)
    return bool(crossing.min() >= 2 * denominator)


def best_tour(costs: Matrix) -> int:
    """paths[last, set] is the shortest path from home through the set, ending at `last`."""
    others = len(costs) - 1
    too_long = sum(map(sum, costs))
    matrix = np.array(costs, np.int64 if too_long < 2**62 else object)
    sets = np.arange(2**others)
    sizes = sum(sets >> city & 1 for city in range(others))
    paths = np.full((others, len(sets)), too_long, matrix.dtype)
    for last in range(others):
        paths[last, 1 << last] = matrix[others, last]
    for size in range(2, others + 1):
        layer = sets[sizes == size]
        for last in range(others):
            ending = layer[layer >> last & 1 == 1]
            before = paths[:, ending ^ 1 << last]
            paths[last, ending] = (before + matrix[:others, last, None]).min(axis=0)
    return int((paths[:, -1] + matrix[:others, others]).min())


def lean_term(witness: AnyWitness, params: Params, value: str) -> Term:
    if params["form"] == "rectilinear":
        more, _ = over_one_denominator(witness)
        costs = [[abs(x - u) + abs(y - v) for u, v in more] for x, y in more]
        instance, premises = _POINTS, ["by native_decide"]
    else:
        costs = _costs(witness, params)
        more = [_walk(costs, *ends) for ends in product(range(len(costs)), repeat=2)]
        names = "SimpleAdj", "MetricCost", "EdgeConsistent"
        instance, premises = _GRAPH, [f"by unfold {name}; native_decide" for name in names]
        premises.append("⟨certPaths, by unfold PathsOk; native_decide⟩")
    weights, denominator = TspGap.subtour_point(costs)
    p, q = Fraction(value).as_integer_ratio()
    sizes = {"cities": len(costs), "p": p, "q": q, "too_long": sum(map(sum, costs))}
    bound = (
        f"gapLB_of_cert (by decide) _ certW certY {denominator} {best_tour(costs)} (by decide) "
        f"claimedAlpha {p} {q}\n      (by decide) rfl"
    ) + "\n      (by native_decide)" * _NUM_CHECKS
    text = ",\n    ".join(["by decide", "by decide", *premises])
    return Term([*costs, *weights, *more], text, (), _CERTIFICATE.format(**sizes) + instance, bound)


def _walk(costs: Matrix, start: int, end: int) -> list[int]:
    walk = [start]
    while (here := walk[-1]) != end:
        steps = (city for city, cost in enumerate(costs[here]) if cost == 1)
        walk.append(min(steps, key=lambda city: costs[city][end]))
    return walk


def draw(picture: Picture) -> None:
    form = picture.params["form"]
    if form != "rectilinear":
        if not (
            form == "graph" or isinstance(picture.witness, bytes) or is_edge_list(picture.witness)
        ):
            raise ValueError("a matrix of distances has no picture")
        draw_graph(picture, [])
        return
    points = np.array(number_rows(picture.witness), float)
    points -= points.min(axis=0)
    points *= (SIDE - 2 * MARGIN) / (points.max() or 1)
    picture.height = points[:, 1].max() + 2 * MARGIN
    for city, (x, y) in enumerate(points + MARGIN):
        fill = ALARM if city in picture.culprit else FILL
        picture.add("circle", cx=x, cy=picture.height - y, r=12, fill=fill, stroke=INK)
        picture.label(x, picture.height - y, city, 12)


RECIPE = Recipe(baseline_of("tsp-gap"), np.int64, relabelled, copies=2)
