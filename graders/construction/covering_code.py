"""What goes with covering_code.pyx. _verify/constructions/helpers.py has the contract."""

from itertools import product

import numpy as np

from tcsexam_fast._verify.constructions.lean_terms import BITS, Term, word_list
from tcsexam_fast._verify.constructions.objects import (
    word_rows,
)
from tcsexam_fast._verify.constructions.plain import Params, Value, distinct_rows
from tcsexam_fast._verify.constructions.recipes import Recipe, baseline_of, shuffled
from tcsexam_fast._verify.constructions.witness import AnyWitness


def confirms(witness: AnyWitness, params: Params, value: Value) -> bool:
    words = distinct_rows(word_rows(witness, params.get("length", 0)), params.get("length"), 2)
    return len(words) == value and all(
        any(
            sum(a != b for a, b in zip(word, target, strict=True)) <= params["radius"]
            for word in words
        )
        for target in product((0, 1), repeat=len(min(words)))
    )


def lean_term(witness: AnyWitness, params: Params, value: str) -> Term:
    length = params["length"]
    words = word_list(length, *BITS)
    return Term(word_rows(witness, length), "witnessWords.toFinset", (value,), words)


RECIPE = Recipe(baseline_of("covering-code-k10"), np.uint8, shuffled, {"radius": 1})
