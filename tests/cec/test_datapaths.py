"""The generated arithmetic circuits compute what integers do."""

import itertools
from random import Random

import pytest

from tests.cec import datapaths
from tests.cec.adders import ADDERS, TREES
from tests.cec.datapaths import DESIGNS, ENCODINGS, Architecture
from tests.circuits.plain import function_of, simulate

WIDTH = 9


def signed(value):
    return value - (value >> WIDTH - 1 << WIDTH)


MEANINGS = {
    "product": lambda a, b: a * b,
    "signed": lambda a, b: signed(a) * signed(b),
    "low": lambda a, b: a * b,
    "square": lambda a: a * a,
    "multiply-add": lambda a, b, low, high: a * b + low + (high << WIDTH),
    "dot": lambda a, b, c, d: a * b + c * d,
    "sum": lambda *words: sum(words),
    "distributed": lambda a, b, c: a * (b + c),
}


@pytest.mark.parametrize("design", MEANINGS)
def test_every_architecture_computes_its_design(design):
    random = Random(design)
    choices = zip(ADDERS, itertools.cycle(TREES), itertools.cycle(ENCODINGS))
    for (adder, tree, encoding), second in itertools.product(choices, (False, True)):
        architecture = Architecture(encoding, tree, adder)
        made = datapaths.circuit(design, WIDTH, architecture, second=second, style=random)
        for _ in range(4):
            operands = [random.getrandbits(WIDTH) for _ in range(DESIGNS[design][1])]
            bits = simulate(made, [word >> bit & 1 for word in operands for bit in range(WIDTH)], 1)
            value = sum(bit << place for place, bit in enumerate(bits))
            assert value == MEANINGS[design](*operands) % (1 << len(bits)), architecture


@pytest.mark.parametrize("design", DESIGNS)
def test_pairs_are_equivalent(design):
    for seed in range(10):
        a, b = datapaths.pair(design, 12 // DESIGNS[design][1], seed, shuffle=True, styled=True)
        assert function_of(a) == function_of(b)
