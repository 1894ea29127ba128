"""Each method alone, and all together, against brute force and against python-sat."""

import itertools
from array import array
from collections import Counter
from random import Random

import pytest
from pysat.solvers import Cadical195

from tcsexam_fast import cec, verify_proof
from tests.cec.pairs import (
    ON_CELLS,
    Copy,
    commuted,
    compare,
    differ_by_sat,
    rewritten,
    with_buried_fault,
    with_rare_fault,
)
from tests.circuits.plain import (
    Plain,
    binary,
    function_of,
    parse_binary,
    random_circuit,
    with_changed_literal,
)

METHODS = {"simulation", "windows", "sat", "exhaustive", *ON_CELLS}


def solve_here(clauses, conflicts, wants_proof):
    literals = memoryview(clauses).cast("i")
    groups = (list(group) for nonzero, group in itertools.groupby(literals, bool) if nonzero)
    with Cadical195(bootstrap_with=groups) as solver:
        return solver.solve(), array("i", solver.get_model() or [])


def random_pair(seed, num_inputs, num_gates):
    """Equivalent as a rule for even seeds. Odd ones get a fault, which may be harmless."""
    random = Random(seed)
    a = random_circuit(random, num_inputs, num_gates, random.randint(1, 6), random.choice([8, 40]))
    last = 2 * (num_inputs + len(a.gates))
    a.outputs.append(last)
    b = rewritten(random, rewritten(random, a), share=0.2)
    if seed % 4 == 1:
        b = parse_binary(with_changed_literal(random, binary(b)))[0]
    if seed % 4 == 3:
        b = rewritten(random, with_buried_fault(random, b, min(num_inputs, 24)), share=0.2)
    return a, b


@pytest.fixture(scope="module")
def small_pairs():
    pairs = [random_pair(seed, 1 + seed % 15, 5 + seed % 70) for seed in range(400)]
    return [(a, b, function_of(a) == function_of(b)) for a, b in pairs]


@pytest.fixture(scope="module")
def large_pairs():
    pairs = [random_pair(seed, 30 + seed, 400) for seed in range(40)]
    return [(a, b, not differ_by_sat(a, b)) for a, b in pairs]


def tally(pairs, **options):
    """Asserts that no verdict is wrong. Counts the statuses, and sums the statistics."""
    counts = Counter()
    for a, b, equal in pairs:
        found = compare(a, b, **options)
        assert found["status"] in ("undecided", "equivalent" if equal else "different")
        counts.update([found["status"]])
        provers = found["statistics"].pop("provers")
        counts.update({prover["name"]: prover["gates_removed"] for prover in provers})
        counts.update(found["statistics"])
    return counts


@pytest.mark.parametrize(
    ("used", "evidence", "is_complete"),
    [
        ((), "equivalent", False),
        (("simulation",), "different", False),
        (("windows",), "window_merges", False),
        (("simulation", "windows"), "window_merges", False),
        (("sat",), "sat_merges", False),
        (("simulation", "sat"), "sat_merges", True),
        (("exhaustive",), "exhaustive_proofs", True),
        (("algebra",), "algebra", False),
        (("diagrams",), "diagrams", False),
        (METHODS, "equivalent", True),
    ],
    ids=lambda value: "+".join(sorted(value)) if isinstance(value, tuple | set) else "",
)
def test_methods_agree_with_brute_force(small_pairs, used, evidence, is_complete):
    counts = tally(small_pairs, without=METHODS - set(used))
    assert counts[evidence] > 0
    assert not (is_complete and counts["undecided"])


def test_outside_solver_agrees_with_brute_force(small_pairs):
    counts = tally(small_pairs, without=METHODS, outside=solve_here)
    assert counts["undecided"] == 0
    assert min(counts["equivalent"], counts["different"]) > 20


@pytest.mark.parametrize("without", [(), ("windows",), ("simulation",), ("sat",)], ids=str)
def test_methods_agree_with_python_sat(large_pairs, without):
    counts = tally(large_pairs, without=without, budget=0.01)
    assert counts["equivalent"] > 0
    assert counts["different"] > 0
    assert counts["undecided"] == 0 or without in [("simulation",), ("sat",)]


def test_every_equivalence_gets_a_certificate(small_pairs, large_pairs, tmp_path):
    for a, b, equal in [*small_pairs[:150], *large_pairs[:16], (*commuted(5), True)]:
        result = cec(binary(a), binary(b), proof=tmp_path)
        assert result.status == ("equivalent" if equal else "different")
        if equal:
            assert verify_proof(binary(a), binary(b), tmp_path).ok
        else:
            assert list(tmp_path.iterdir()) == []


def test_all_pairs_of_degenerate_outputs():
    """Constants, bare inputs, and gates that reduce to them or repeat them."""
    gates = [(2, 3), (2, 2), (4, 1), (4, 0), (2, 4), (15, 2), (17, 2), (19, 14)]
    circuits = [Plain(2, gates, [output]) for output in range(2 * (3 + len(gates)))]
    for a, b in itertools.product(circuits, repeat=2):
        expected = "equivalent" if function_of(a) == function_of(b) else "different"
        assert compare(a, b)["status"] == expected
        assert compare(a, b, without=["exhaustive", "windows"])["status"] == expected


@pytest.mark.parametrize(
    ("a", "b", "status"),
    [
        (Plain(0, [], []), Plain(0, [], []), "equivalent"),
        (Plain(3, [(2, 4)], []), Plain(3, [], []), "equivalent"),
        (Plain(0, [(1, 1)], [2]), Plain(0, [], [1]), "equivalent"),
        (Plain(0, [], [0, 0]), Plain(0, [], [0, 1]), "different"),
    ],
)
def test_circuits_without_ports(a, b, status):
    assert compare(a, b)["status"] == status


def test_a_chain_a_million_gates_deep():
    num_inputs = 48
    chain = Copy(num_inputs)
    signal = 2
    for step in range(333_334):
        signal = chain.xor(signal, 4 + 2 * (step % (num_inputs - 1)))
    a = chain.plain([signal])
    # The first XOR in another form: nothing above it is shared until it is merged.
    b = Plain(num_inputs, [(2, 4), (3, 5), (99, 101), (102, 103), *a.gates[4:]], a.outputs)
    b.gates[3:5] = [(x ^ (x // 2 == 51), y) for x, y in a.gates[3:5]]
    result = cec(binary(a), binary(b))
    assert result.status == "equivalent"
    assert result.statistics.gates_after_hashing > 2_000_000
    assert cec(binary(a), binary(with_rare_fault(Random(0), b, 40))).status == "different"


@pytest.mark.parametrize("masked", [False, True])
def test_narrow_cones_of_a_wide_circuit_are_enumerated(kernel, masked):
    a, b = commuted(9, copies=3, masked=masked)
    found = compare(a, b, without=ON_CELLS, budget=0.1)
    assert found["status"] == "equivalent"
    assert found["statistics"]["exhaustive_proofs"] > 1


def test_enumeration_finds_a_single_wrong_pattern(kernel):
    a, b = commuted(10)
    for seed in range(3):
        found = compare(
            a, with_rare_fault(Random(seed), b, 20), without=["sat", *ON_CELLS], threads=2
        )
        assert found["status"] == "different"


@pytest.mark.parametrize("masked", [False, True])
def test_a_rare_product_is_not_lost_on_a_cut(masked):
    """The fault is one value of the product, deep in logic that only enumeration can decide."""
    a, b = commuted(9, copies=3, masked=masked)
    copy = Copy(b.num_inputs, b.gates)
    product = 509 * 499
    trigger = copy.all_of(bit ^ (~product >> place & 1) for place, bit in enumerate(b.outputs[:18]))
    outputs = list(b.outputs)
    outputs[12] = copy.xor(outputs[12], trigger)
    for without in ((), ON_CELLS):
        assert compare(a, copy.plain(outputs), without=without, budget=0.1)["status"] == "different"
