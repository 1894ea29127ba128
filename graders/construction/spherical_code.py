"""What goes with spherical_code.pyx. _verify/constructions/helpers.py has the contract."""

from fractions import Fraction
from itertools import combinations

from tcsexam_fast._verify.constructions.lean_terms import Term, over_one_denominator
from tcsexam_fast._verify.constructions.objects import number_rows
from tcsexam_fast._verify.constructions.plain import Params, Value, dot, has_shape
from tcsexam_fast._verify.constructions.recipes import (
    Recipe,
    baseline_of,
    shuffled,
)
from tcsexam_fast._verify.constructions.witness import AnyWitness


def confirms(witness: AnyWitness, params: Params, value: Value) -> bool:
    vectors = number_rows(witness)
    norms = [dot(vector, vector) for vector in vectors]
    if not has_shape(vectors, params) or 0 in norms:
        return False
    for one, other in combinations(range(len(vectors)), 2):
        inner = dot(vectors[one], vectors[other])
        if inner * abs(inner) > value * max(value, -value) * norms[one] * norms[other]:
            return False
    return True


def lean_term(witness: AnyWitness, params: Params, value: str) -> Term:
    rows, _ = over_one_denominator(witness)
    text = "witnessTable.toList.map fun row i => mkRat row[i.val]! 1"
    return Term(rows, text, Fraction(value).as_integer_ratio())


RECIPE = Recipe(baseline_of("spherical-code-d3-n50"), float, shuffled)
