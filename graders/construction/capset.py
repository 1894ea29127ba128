"""What goes with capset.pyx. _verify/constructions/helpers.py has the contract."""

from itertools import combinations

import numpy as np

from tcsexam_fast._verify.constructions.lean_terms import Term, for_all_pairs, word_set
from tcsexam_fast._verify.constructions.objects import (
    number_rows,
)
from tcsexam_fast._verify.constructions.plain import Params, Value, distinct_rows
from tcsexam_fast._verify.constructions.recipes import Recipe, baseline_of, shuffled
from tcsexam_fast._verify.constructions.witness import AnyWitness


def confirms(witness: AnyWitness, params: Params, value: Value) -> bool:
    points = distinct_rows(number_rows(witness), params.get("dimension"), 3)
    return len(points) == value and not any(
        tuple((-a - b) % 3 for a, b in zip(one, other, strict=True)) in points
        for one, other in combinations(points, 2)
    )


def lean_term(witness: AnyWitness, params: Params, value: str) -> Term:
    points = word_set(params["dimension"], "ZMod 3", "(({} : Nat) : ZMod 3)")
    evidence = for_all_pairs("-(x + y) ∉ witnessSet")
    return Term(number_rows(witness), "witnessSet", (value,), points, evidence)


RECIPE = Recipe(baseline_of("capset-d7"), np.uint8, shuffled)
