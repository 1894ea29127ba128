"""The simulation engine: in natural order through `check`, and reordered through its search."""

import threading
from random import Random

import pytest

from tcsexam_fast import Cancellation, Cancelled, check
from tcsexam_fast._native import Control
from tests.circuits.plain import Plain, binary, function_of, random_circuit, read, truth_file

TASK = "logic-syn-iwls2023"


def only_true_at(random, circuit, minterm):
    """The circuit's outputs XORed with those of a copy, and one that is true on `minterm` alone."""
    num_inputs, gates = circuit.num_inputs, list(circuit.gates)

    def in_copy(literal):
        return literal + 2 * len(circuit.gates) * (literal >> 1 > num_inputs)

    def both(a, b):
        gates.append((a, b))
        return 2 * (num_inputs + len(gates))

    gates += [(in_copy(left), in_copy(right)) for left, right in circuit.gates]
    outputs = [
        both(both(x, in_copy(x)) ^ 1, both(x ^ 1, in_copy(x) ^ 1) ^ 1) for x in circuit.outputs
    ]
    needle = 1
    for bit in random.sample(range(num_inputs), num_inputs):
        needle = both(needle, 2 * bit + 2 + (~minterm >> bit & 1))
    return Plain(num_inputs, gates, [*outputs, needle])


@pytest.mark.parametrize("num_inputs", range(1, 17))
def test_agrees_with_big_integers_and_names_the_lowest_wrong_minterm(kernel, num_inputs):
    random = Random(num_inputs)
    for reach in (4, 30, None):
        circuit = random_circuit(random, num_inputs, 300, 20, reach)
        rows = function_of(circuit)
        assert check(TASK, truth_file(num_inputs, rows), binary(circuit)).ok
        faults = {(random.randrange(1 << num_inputs), random.randrange(20)) for _ in range(3)}
        for minterm, output in faults:
            rows[output] ^= 1 << minterm
        minterm, output = min(faults)
        reason = check(TASK, truth_file(num_inputs, rows), binary(circuit)).reason
        assert f"output {output} is {~rows[output] >> minterm & 1} at minterm {minterm} " in reason


@pytest.mark.parametrize("num_live", [300, 3000, 70_000])
def test_many_live_signals_take_smaller_blocks(kernel, num_live):
    random = Random(num_live)
    num_inputs, gates, _ = random_circuit(random, 12, 100, 0)
    first = 1 + num_inputs + len(gates)
    gates += [(random.randrange(2 * first), random.randrange(2 * first)) for _ in range(num_live)]
    folded = 2
    for node in range(first, first + num_live):
        gates.append((folded, 2 * node + 1))
        folded = 2 * (num_inputs + len(gates)) + 1
    outputs = [folded - 2 * step for step in range(0, num_live, num_live // 100)]
    circuit = Plain(num_inputs, gates, outputs)
    assert check(TASK, truth_file(num_inputs, function_of(circuit)), binary(circuit)).ok


def test_threads_give_the_same_verdict():
    circuit = random_circuit(Random(1), 18, 20_000, 8, reach=40)
    rows = function_of(circuit)
    right = truth_file(18, rows)
    rows[5] ^= 1 << 100_000 | 1 << 250_000
    for threads in (1, 2, 8):
        assert check(TASK, right, binary(circuit), threads=threads).ok
        verdict = check(TASK, truth_file(18, rows), binary(circuit), threads=threads)
        assert "output 5" in verdict.reason and "minterm 100000 " in verdict.reason


@pytest.mark.parametrize("num_inputs", [0, 1, 5, 6, 9, 12, 13, 17, 24])
def test_search_finds_the_one_true_pattern(kernel, num_inputs):
    random = Random(num_inputs)
    for minterm in (0, 2**num_inputs - 1, random.getrandbits(num_inputs)):
        circuit = only_true_at(random, random_circuit(random, num_inputs, 150, 6, 10), minterm)
        inputs = [bool(minterm >> bit & 1) for bit in range(num_inputs)]
        assert read(binary(circuit)).find_true_output(Control()) == (6, inputs)
        circuit.outputs.pop()
        assert read(binary(circuit)).find_true_output(Control()) is None


def test_search_agrees_with_big_integers(kernel):
    random = Random(0)
    for _ in range(100):
        num_inputs, gates, literals = random_circuit(random, 15, 60, 12)
        product = 1
        for literal in literals:
            gates.append((product, literal))
            product = 2 * (num_inputs + len(gates))
        circuit = Plain(num_inputs, gates, [product])
        [row] = function_of(circuit)
        found = read(binary(circuit)).find_true_output(Control())
        assert (found is None) == (row == 0)
        assert found is None or row >> sum(value << bit for bit, value in enumerate(found[1])) & 1


def test_an_endless_search_can_be_cancelled():
    cancel = Cancellation()
    threading.Timer(0.02, cancel.cancel).start()
    with pytest.raises(Cancelled):
        read(binary(Plain(63, [], [0]))).find_true_output(Control(cancel=cancel))
    with pytest.raises(ValueError, match="at most 63 inputs"):
        read(binary(Plain(64, [], [0]))).find_true_output(Control())
