"""What goes with binary_code.pyx. _verify/constructions/helpers.py has the contract."""

from itertools import combinations, product

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from tcsexam_fast._verify.constructions.lean_terms import (
    BITS,
    Term,
    for_all_pairs,
    word_list,
    word_set,
)
from tcsexam_fast._verify.constructions.objects import (
    word_rows,
)
from tcsexam_fast._verify.constructions.plain import Params, Value, distinct_rows
from tcsexam_fast._verify.constructions.recipes import Recipe, shuffled
from tcsexam_fast._verify.constructions.witness import AnyWitness

_GOLAY_POLYNOMIAL = (1, 0, 1, 0, 1, 1, 1, 0, 0, 0, 1, 1)


def confirms(witness: AnyWitness, params: Params, value: Value) -> bool:
    rows = word_rows(witness, params.get("length", 0))
    words = distinct_rows(rows, params.get("length"), 2)
    if len(words) != value or (params["repeats"] == "invalid" and len(words) != len(rows)):
        return False
    return all(
        sum(a != b for a, b in zip(one, other, strict=True)) >= params["distance"]
        for one, other in combinations(words, 2)
    )


def lean_term(witness: AnyWitness, params: Params, value: str) -> Term:
    """The task that refuses a repeated word states a list, and the other a set."""
    length = params["length"]
    rows = word_rows(witness, length)
    if params["repeats"] == "invalid":
        return Term(rows, "witnessWords", (value,), word_list(length, *BITS))
    evidence = for_all_pairs(f"{params['distance']} ≤ hammingDist x y")
    return Term(rows, "witnessSet", (value,), word_set(length, *BITS), evidence)


def _golay_words(rng: Generator) -> ArrayLike:
    messages = rng.permutation(list(product((0, 1), repeat=12)))[:136]
    words = np.array([np.convolve(message, _GOLAY_POLYNOMIAL) for message in messages])
    return np.array(np.column_stack([words, words.sum(axis=1)]) % 2)


RECIPE = Recipe(_golay_words, np.uint8, shuffled, {"distance": 8})
