"""Teams of solvers, with rounds so short that even small queries are split."""

from collections import Counter
from random import Random

import pytest

from tests.cec.pairs import ON_CELLS, commuted, compare, with_buried_fault, with_rare_fault
from tests.cec.test_limits import counts_of
from tests.cec.test_parts import assert_same_verdict_with_a_proof
from tests.cec.test_soundness import random_pair
from tests.circuits.plain import binary, function_of, parse_binary, with_changed_literal

ALL_BUT_SAT = ("windows", "exhaustive", *ON_CELLS)


def products(seed):
    """Hard for their size. Three in four get a fault, which may be harmless."""
    random, width = Random(seed), 4 + seed // 4 % 2
    a, b = commuted(width)
    if seed % 4 == 1:
        b = parse_binary(with_changed_literal(random, binary(b)))[0]
    elif seed % 4:
        b = (with_buried_fault, with_rare_fault)[seed % 2](random, b, b.num_inputs)
    return a, b


@pytest.mark.parametrize("without", [ALL_BUT_SAT, (*ALL_BUT_SAT, "simulation")], ids=len)
def test_teams_agree_with_brute_force(without):
    pairs = [random_pair(seed, 6 + seed % 9, 40 + seed % 100) for seed in range(1000)]
    splits = Counter()
    for seed, (a, b) in enumerate([*pairs, *map(products, range(100))]):
        found = compare(a, b, without=without, round_work=5 << seed % 7, threads=1 + seed % 3)
        equal = function_of(a) == function_of(b)
        assert found["status"] == ("equivalent" if equal else "different")
        splits[found["status"]] += found["statistics"]["sat_splits"]
    assert splits["equivalent"] > 1000
    assert splits["different"] > 100 or "simulation" not in without


@pytest.mark.parametrize("round_work", [10, 100, 1000])
def test_split_queries_leave_lrat(round_work):
    splits = 0
    for pair in [*map(products, range(8)), *(random_pair(seed, 12, 120) for seed in range(60))]:
        found = assert_same_verdict_with_a_proof(*pair, without=ALL_BUT_SAT, round_work=round_work)
        assert not found["has_parts"]
        splits += found["statistics"]["sat_splits"]
    assert splits > 0


@pytest.mark.parametrize("round_work", [300, None])
def test_teams_find_the_same_on_any_number_of_threads(round_work):
    a, b = commuted(7 if round_work is None else 5, copies=2)
    for other in (b, with_buried_fault(Random(0), b, b.num_inputs)):
        options = {"without": ALL_BUT_SAT, "round_work": round_work, "budget": 0.005}
        one, *more = (counts_of(compare(a, other, threads=n, **options)) for n in (1, 2, 8))
        assert more == [one, one]
        assert one[2]["sat_splits"] > 0 or other is not b
