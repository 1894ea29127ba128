"""Certificates in parts: every prover leaves one, and the checker believes only what is true."""

import functools
import gzip
from collections import Counter
from random import Random

import pytest

from tcsexam_fast import InputError, cec, verify_proof
from tcsexam_fast._native import Control
from tcsexam_fast._verify.circuits.outside import solve_in_child
from tests.cec import datapaths
from tests.cec.adders import ADDERS
from tests.cec.datapaths import DESIGNS, Architecture
from tests.cec.pairs import (
    ON_CELLS,
    certified,
    commuted,
    compare,
    fault_in,
    rewritten,
    with_rare_fault,
)
from tests.cec.test_algebra import PROVERS, REFERENCE, adder, parities, small_pairs
from tests.cec.test_soundness import METHODS, random_pair
from tests.circuits.plain import all_patterns, binary, function_of

RULES = "amxsebpwjig"
UNFINISHED = "ends without deriving the empty clause"


def assert_same_verdict_with_a_proof(a, b, **options):
    found, proof = certified(a, b, **options)
    assert found["status"] == compare(a, b, **options)["status"]
    if found["status"] == "equivalent":
        assert fault_in(proof, a, b, found["has_parts"]) is None
    else:
        assert UNFINISHED in fault_in(proof, a, b)
    return found


@pytest.mark.parametrize("design", DESIGNS)
def test_each_prover_alone_leaves_a_proof(design):
    counts = Counter()
    for a, b in list(small_pairs(design))[::3]:
        for prover in (*ON_CELLS, "exhaustive"):
            found = assert_same_verdict_with_a_proof(a, b, without=PROVERS - {prover}, budget=0.01)
            counts[prover] += found["status"] == "equivalent" and found["has_parts"]
    assert counts["diagrams"] and counts["exhaustive"]
    assert counts["algebra"] or design == "embedded"  # That needs sweeping around it.


@pytest.mark.parametrize("prover", ON_CELLS)
@pytest.mark.parametrize("name", [name for name in ADDERS if name != "ripple"])
def test_wide_adders(name, prover):
    pair = adder("ripple", 24), adder(name, 24)
    found = assert_same_verdict_with_a_proof(*pair, without=PROVERS - {prover})
    assert found["status"] == "equivalent"


@pytest.mark.parametrize("design", [design for design in DESIGNS if design != "chained"])
def test_wide_arithmetic(design):
    architectures = (
        Architecture("plain", "wallace", "kogge-stone"),
        Architecture("booth", "dadda", "sklansky"),
    )
    pair = datapaths.pair(design, 20, architectures=architectures, shuffle=True)
    assert_same_verdict_with_a_proof(*pair, without=["exhaustive"], budget=0.02)


def test_the_outside_solver_leaves_lrat():
    outside = functools.partial(solve_in_child, control=Control(), memory_bytes=1 << 30)
    statuses = set()
    for pair in [commuted(4), *(random_pair(seed, 8, 40) for seed in range(6))]:
        found = assert_same_verdict_with_a_proof(*pair, without=METHODS, outside=outside)
        statuses.add(found["status"])
        assert not found["has_parts"]
    assert statuses == {"equivalent", "different"}


def test_a_squarer_that_lrat_cannot_reach(tmp_path):
    other = Architecture("plain", "wallace", "sklansky")
    plain = datapaths.pair("square", 16, architectures=(REFERENCE, other))
    a, b = map(binary, plain)
    assert cec(a, b, proof=tmp_path).certificate == "parts"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["miter.cnf", "proof.parts"]
    assert verify_proof(a, b, tmp_path).ok
    proof = tmp_path / "proof.parts"
    assert fault_in(proof.read_bytes(), *plain, has_parts=False)
    proof.with_suffix(".parts.gz").write_bytes(gzip.compress(proof.read_bytes()))
    proof.unlink()
    assert verify_proof(a, b, tmp_path).ok
    faulty = binary(with_rare_fault(Random(0), plain[1], 16))
    assert verify_proof(a, faulty, tmp_path).status == "invalid"
    assert cec(a, b, proof=tmp_path, lrat_only=True, budget=0.001).status == "undecided"


def test_lrat_is_written_where_it_serves(tmp_path):
    pair = commuted(5)
    assert certified(*pair)[0]["has_parts"]
    (tmp_path / "proof.parts").write_text("of another pair")
    for lrat_only in (False, True):
        assert cec(*map(binary, pair), proof=tmp_path, lrat_only=lrat_only).certificate == "lrat"
        assert sorted(path.name for path in tmp_path.iterdir()) == ["miter.cnf", "proof.lrat"]
        assert fault_in((tmp_path / "proof.lrat").read_bytes(), *pair, has_parts=False) is None
    with pytest.raises(InputError, match="needs a folder"):
        cec(*map(binary, pair), lrat_only=True)


class Tables:
    """The truth table of each variable of a miter, and of those that a proof defines.

    For many inputs, it is a sample of the rows.
    """

    def __init__(self, a, b):
        inputs, self.ones = all_patterns(min(a.num_inputs, 14))
        inputs = [*inputs, *(Random(seed).getrandbits(1 << 14) for seed in range(14, a.num_inputs))]
        self.rows = [None, 0, *inputs]
        for circuit in (a, b):
            nodes = [0, *inputs]
            for gate in circuit.gates:
                left, right = (nodes[leaf // 2] ^ self.ones * (leaf % 2) for leaf in gate)
                nodes.append(left & right)
            self.rows += nodes[1 + a.num_inputs :]
        self.rows += [None] * len(a.outputs)

    def of(self, literal):
        return self.rows[abs(literal)] ^ self.ones * (literal < 0)

    def define(self, rule, numbers):
        x, y, z, *_ = *map(self.of, numbers[:-1]), 0
        self.rows.append({"a": x & y, "m": x & y | x & z | y & z, "x": x ^ y ^ z}[rule])

    def claim_holds(self, rule, numbers):
        first, rest = numbers[: numbers.index(0)], numbers[numbers.index(0) + 1 : -1]
        if rule in "ig":
            return functools.reduce(int.__or__, map(self.of, first)) == self.ones
        if rule == "w":
            first = []
            while rest:
                first += rest[1:3] * (rest[0] == 1)
                del rest[: {1: 4, 2: 2, 3: 3, 4: 3}[rest[0]]]
        pairs = zip(first[::2], first[1::2], strict=True)
        return all(x == y or self.of(x) == self.of(y) for x, y in pairs)


def tampered(random, numbers, limit):
    numbers, at = list(numbers), random.choice([0, 1, random.randrange(len(numbers))])
    if numbers[at]:
        others = [-numbers[at], numbers[at] + 1 or 1, random.randint(1, limit)]
        numbers[at] = random.choice(others)
    return numbers


def pairs_to_tamper_with():
    yield (parities(0, 10, 6), parities(1, 10, 6)), "algebra"
    # Only a pair that is left with something to sweep needs the clauses of new gates.
    yield (rewritten(Random(0), adder("ripple", 32), share=0.3), adder("skip", 32)), "ripple"
    for seed, design in enumerate([*DESIGNS] * 2):
        pair = datapaths.pair(design, max(2, 10 // DESIGNS[design][1]), seed)
        for prover in (*ON_CELLS, "exhaustive"):
            yield pair, prover


def test_a_changed_step_passes_only_if_it_is_true():
    random, counts = Random(0), Counter()
    for (a, b), prover in pairs_to_tamper_with():
        lines = certified(a, b, without=PROVERS - {prover}, budget=0.01)[1].decode().splitlines()
        tables, tried = Tables(a, b), Counter()
        for index, (step, rule, *words) in enumerate(map(str.split, lines)):
            if rule not in RULES:
                continue
            numbers = list(map(int, words))
            if rule in "amx":
                tables.define(rule, numbers)
                continue
            assert tables.claim_holds(rule, numbers)
            tried[rule] += 1
            for _ in range(12 // tried[rule]):
                changed = tampered(random, numbers, len(tables.rows))
                text = "\n".join([*lines[:index], f"{step} {rule} {' '.join(map(str, changed))}\n"])
                passes = UNFINISHED in fault_in(text.encode(), a, b)
                assert not passes or tables.claim_holds(rule, changed)
                counts[rule, passes] += 1
    assert all(counts[rule, False] > 10 for rule in RULES[3:]), counts


@pytest.mark.parametrize("design", DESIGNS)
def test_a_proof_fits_no_faulty_circuit(design):
    random, rejected = Random(0), 0
    a, b = datapaths.pair(design, max(2, 12 // DESIGNS[design][1]))
    for prover in ("algebra", "diagrams", "exhaustive"):
        proof = certified(a, b, without=PROVERS - {prover}, budget=0.01)[1]
        for index in random.choices(range(len(b.gates)), k=20):
            left, right = b.gates[index]
            b.gates[index] = left ^ 1, right
            if function_of(a) != function_of(b):
                assert fault_in(proof, a, b)
                rejected += 1
            b.gates[index] = left, right
    assert rejected
