"""What goes with kissing.pyx. _verify/constructions/helpers.py has the contract."""

from itertools import combinations, product

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from tcsexam_fast._verify.constructions.lean_terms import Term, over_one_denominator
from tcsexam_fast._verify.constructions.objects import number_rows
from tcsexam_fast._verify.constructions.plain import Params, Value, dot, has_shape
from tcsexam_fast._verify.constructions.recipes import Recipe, shuffled
from tcsexam_fast._verify.constructions.witness import AnyWitness


def confirms(witness: AnyWitness, params: Params, value: Value) -> bool:
    vectors = number_rows(witness)
    norms = [dot(vector, vector) for vector in vectors]
    longest = max(norms)
    if len(vectors) != value or 0 in norms or not has_shape(vectors, params):
        return False
    return all(
        norms[one] + norms[other] - 2 * dot(vectors[one], vectors[other]) >= longest
        for one, other in combinations(range(len(vectors)), 2)
    )


def lean_term(witness: AnyWitness, params: Params, value: str) -> Term:
    rows, _ = over_one_denominator(witness)
    return Term(rows, "witnessTable.toList.map fun row i => row[i.val]!", (value,))


def _checkerboard_roots(rng: Generator) -> ArrayLike:
    pairs = combinations(np.eye(13, dtype=np.int64), 2)
    return [a * one + b * other for one, other in pairs for a, b in product((1, -1), repeat=2)]


RECIPE = Recipe(_checkerboard_roots, np.int64, shuffled, copies=16)
