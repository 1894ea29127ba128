"""The circuit families behind both tasks' generators."""

from itertools import product
from random import Random

import pytest
from tcsexam_fast._tasks.generating import arithmetic
from tcsexam_fast._tasks.generating.circuit import Builder
from tcsexam_fast._tasks.generating.circuit_families import FAMILIES

from tests.circuits.plain import all_patterns, function_of, parse_binary, truth_file

each_family = pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family.design.__name__)


def numbers(builder, word):
    """The word's value at each minterm."""
    rows = function_of(parse_binary(builder.aiger(word))[0])
    return [
        sum((row >> minterm & 1) << bit for bit, row in enumerate(rows))
        for minterm in range(1 << len(builder.inputs))
    ]


@pytest.mark.parametrize("add", arithmetic.SUMS)
@pytest.mark.parametrize("width", [1, 4, 5])
def test_sums_add(add, width):
    builder = Builder(2 * width + 1, Random(width))
    carry, *others = builder.inputs
    total = add(builder, others[:width], others[width:], carry)
    assert numbers(builder, total) == [*map(sum, product(*[range(2**width)] * 2, range(2)))]


@pytest.mark.parametrize("as_tree", [False, True])
def test_compression_keeps_the_sum(as_tree):
    builder = Builder(9, Random(0))
    columns = [builder.inputs[:6], builder.inputs[6:], [], []]
    total = arithmetic.ripple_sum(builder, *arithmetic.compressed(builder, columns, as_tree))
    expected = [
        (minterm % 64).bit_count() + 2 * (minterm >> 6).bit_count() for minterm in range(512)
    ]
    assert numbers(builder, total) == expected


def test_comparisons_compare():
    builder = Builder(8, Random(0))
    a, b = builder.inputs[:4], builder.inputs[4:]
    flags = [arithmetic.less(builder, a, b), arithmetic.equal(builder, a, b)]
    assert numbers(builder, flags) == [(x < y) + 2 * (x == y) for y in range(16) for x in range(16)]


@each_family
def test_both_styles_have_the_function_of_the_table(family):
    for num_inputs in range(4, 15):
        seed = bytes([num_inputs]) * 32
        lean, outputs = family.build(num_inputs, seed, wasteful=False)
        wasteful, same_outputs = family.build(num_inputs, seed, wasteful=True)
        circuit, _ = parse_binary(wasteful.aiger(same_outputs))
        assert truth_file(num_inputs, function_of(circuit)) == lean.truth_table(outputs)


@each_family
def test_instances_differ_beyond_the_order_and_polarity_of_ports(family):
    def fingerprint(seed):
        builder, outputs = family.build(12, bytes([seed]) * 32, wasteful=False)
        rows = function_of(parse_binary(builder.aiger(outputs))[0])
        influences = [
            ((row ^ row >> (1 << bit)) & ~column).bit_count()
            for row in rows
            for bit, column in enumerate(all_patterns(12)[0])
        ]
        return tuple(sorted(influences))

    assert len({fingerprint(seed) for seed in range(20)}) >= 15


@each_family
@pytest.mark.parametrize("num_gates", [500, 10_000])
def test_sizes_are_near_those_asked_for(family, num_gates):
    builder, outputs = family.build(round(family.inputs_for(num_gates)), b"seed", wasteful=True)
    assert num_gates / 2 < len(parse_binary(builder.aiger(outputs))[0].gates) < 2 * num_gates
