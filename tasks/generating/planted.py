"""Families with a hidden answer that no degree or frequency gives away."""

import math

import numpy as np
from numpy.typing import NDArray

from . import graphs
from .graphs import Integers

_RB_EXPONENT = 0.8
_RB_TIGHTNESS = 0.25
_RB_MAX_DOMAIN = 26  # So that the edges of a large instance grow only in step with its vertices.


def permutations(rng: np.random.Generator, count: int, length: int) -> Integers:
    return rng.permuted(np.tile(np.arange(length), (count, 1)), axis=1)


def model_rb(rng: np.random.Generator, size: int) -> tuple[int, Integers, Integers]:
    """Xu and Li's Model RB at its threshold, as a graph: its size, edges and an independent set.

    Each variable is a clique of its values, so a set with a value of each is a largest one.
    Every value is in equally many of a constraint's forbidden pairs.
    """
    domain = min(max(2, round(size ** (_RB_EXPONENT / (1 + _RB_EXPONENT)))), _RB_MAX_DOMAIN)
    num_variables, num_shifts = size // domain, max(1, round(_RB_TIGHTNESS * domain))
    count = round(num_variables * math.log(domain) / -math.log(1 - num_shifts / domain))
    first = rng.integers(num_variables, size=(count, 1, 1))
    second = (first + rng.integers(1, num_variables, first.shape)) % num_variables
    # Value 0 is the hidden one. It keeps place 0 in both orders, and no shift is 0.
    left, right, shifts = (
        np.pad(permutations(rng, count, domain - 1) + 1, ((0, 0), (1, 0))) for _ in range(3)
    )
    places = (np.arange(domain) + shifts[:, 1 : num_shifts + 1, None]) % domain
    values = np.take_along_axis(right[:, None, :], places, axis=2)
    forbidden = graphs.pairs(first * domain + left[:, None, :], second * domain + values)
    vertices = np.arange(num_variables * domain).reshape(-1, domain)
    edges = np.concatenate([graphs.pairs_within(vertices), forbidden])
    new_number, edges = graphs.shuffled(rng, vertices.size, edges)
    return vertices.size, edges, new_number[vertices[:, 0]]


def hit_sets(
    rng: np.random.Generator, is_hidden: NDArray[np.bool_], degrees: Integers, width: int
) -> Integers:
    """Rows of `width` elements, each with a hidden one. An element occurs about `degrees` times.

    Each row gets one hidden occurrence, and the other occurrences are dealt at random.
    """
    occurrences = rng.permutation(np.repeat(np.arange(len(degrees)), degrees))
    hidden, others = occurrences[is_hidden[occurrences]], occurrences[~is_hidden[occurrences]]
    count = max(1, min(len(occurrences) // width, len(hidden)))
    rest = rng.permutation(np.concatenate([hidden[count:], others]))
    return np.column_stack([hidden[:count], np.resize(rest, (count, width - 1))])


def hidden_subset(rng: np.random.Generator, size: int, share: float) -> NDArray[np.bool_]:
    return rng.permutation(size) < math.ceil(share * size)


def parity_checks(rng: np.random.Generator, size: int) -> Integers:
    """As many triples of distinct variables as variables, each variable in three: regular XORSAT.

    Elimination solves such equations, but local search meets a landscape with no slope.
    """
    triples = permutations(rng, 3, size).T
    ordered = np.sort(triples, axis=1)
    distinct: Integers = triples[(ordered[:, 1:] != ordered[:, :-1]).all(axis=1)]
    return distinct if len(distinct) else np.arange(3)[None]


def exact_shares(rng: np.random.Generator, total: int, count: int, width: int) -> Integers:
    """Rows of `width` numbers, each from about a half to twice the mean, that sum to `total`."""
    least = total // (2 * width)
    cuts = np.sort(rng.integers(0, total - width * least + 1, (count, width - 1)), axis=1)
    return least + np.diff(cuts, prepend=0, append=total - width * least)
