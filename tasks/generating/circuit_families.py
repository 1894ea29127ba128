"""Seeded adders, multipliers, comparators, ALUs and control logic.

Each family draws its widths, constants and architecture at random, so that two instances differ in
function and not only in layout. Ports are then shuffled and negated at random.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from . import arithmetic
from .arithmetic import SUMS, Word, chosen, constant, equal, fitted, inverted, less
from .circuit import FALSE, TRUE, Builder, negated

MIN_INPUTS = 4


def _split(random: Random, signals: Word) -> tuple[Word, Word]:
    """Two words of roughly equal width."""
    slack = len(signals) // 8
    cut = len(signals) // 2 + random.randint(-slack, slack)
    return signals[:cut], signals[cut:]


def _same_width(a: Word, b: Word) -> tuple[Word, Word]:
    width = max(len(a), len(b))
    return fitted(a, width), fitted(b, width)


def _random_constant(random: Random, width: int) -> Word:
    return constant(random.getrandbits(width), width)


def _randomly_negated(random: Random, signals: Word) -> Word:
    return [signal ^ random.getrandbits(1) for signal in signals]


def adder(builder: Builder, random: Random, inputs: Word) -> Word:
    """a + b + carry + a constant."""
    carry, *others = inputs
    total = random.choice(SUMS)(builder, *_same_width(*_split(random, others)), carry)
    return random.choice(SUMS)(builder, total, _random_constant(random, len(total)))[:-1]


def multiplier(builder: Builder, random: Random, inputs: Word) -> Word:
    """a * b + a constant."""
    a, b = _split(random, inputs)
    columns = [[TRUE] * random.getrandbits(1) for _ in inputs]
    for a_bit, x in enumerate(a):
        for b_bit, y in enumerate(b):
            columns[a_bit + b_bit].append(builder.both(x, y))
    rows = arithmetic.compressed(builder, columns, as_tree=random.random() < 0.5)
    return random.choice(SUMS)(builder, *rows)[:-1]


def comparator(builder: Builder, random: Random, inputs: Word) -> Word:
    """How a and b compare, and the larger one, kept within constant bounds."""
    a, b = _same_width(*_split(random, inputs))
    width = len(a)
    low = constant(random.getrandbits(width - 1), width)
    high = constant(random.getrandbits(width - 1) | 1 << width - 1, width)
    a_is_less = less(builder, a, b)
    larger = chosen(builder, a_is_less, b, a)
    bounded = chosen(builder, less(builder, larger, low), low, larger)
    bounded = chosen(builder, less(builder, high, larger), high, bounded)
    return [a_is_less, equal(builder, a, b), less(builder, b, a), *bounded]


def alu(builder: Builder, random: Random, inputs: Word) -> Word:
    """An opcode picks one of up to eight operations, each built on its own; also a zero flag."""
    opcode_width = min(3, len(inputs) // 3)
    opcode = inputs[:opcode_width]
    a, b = _same_width(*_split(random, inputs[opcode_width:]))
    width = len(a)
    distance = random.randrange(1, width)
    add = random.choice(SUMS)
    operations: list[Callable[[], Word]] = [
        lambda: add(builder, a, b),
        lambda: add(builder, a, inverted(b), TRUE),
        lambda: add(builder, a, _random_constant(random, width)),
        lambda: list(map(builder.both, a, b)),
        lambda: list(map(builder.either, a, b)),
        lambda: list(map(builder.xor, a, b)),
        lambda: list(map(builder.xor, b, _random_constant(random, width))),
        lambda: [FALSE] * distance + b,
        lambda: a[distance:] + a[:distance],
        lambda: [less(builder, a, b)],
        lambda: chosen(builder, less(builder, a, b), a, b),
    ]
    result = constant(0, width)
    for code, operation in enumerate(random.sample(operations, 1 << opcode_width)):
        selected = equal(builder, opcode, constant(code, opcode_width))
        for bit, signal in enumerate(fitted(operation(), width)):
            result[bit] = builder.either(result[bit], builder.both(selected, signal))
    return [*result, builder.all_of(inverted(result))]


def control(builder: Builder, random: Random, inputs: Word) -> Word:
    """Two levels of unminimised decoding tables, and priority arbiters over some results."""
    signals = inputs
    for _ in range(2):
        signals = [_table(builder, random, signals, centre) for centre in range(len(inputs))]
    num_requests = len(signals) // 2
    grants = []
    taken = FALSE
    for position, (request, enabled) in enumerate(
        zip(signals[:num_requests], inputs, strict=False)
    ):
        if position % 8 == 0:
            taken = FALSE
        grants.append(builder.all_of([request, enabled, negated(taken)]))
        taken = builder.either(taken, grants[-1])
    return grants + signals[num_requests:]


def _table(builder: Builder, random: Random, signals: Word, centre: int) -> int:
    """A random sum of products over a few signals near `centre`."""
    nearby = [signals[(centre + offset) % len(signals)] for offset in range(min(8, len(signals)))]
    columns = random.sample(nearby, min(5, len(nearby)))
    return builder.any_of(
        builder.all_of(_randomly_negated(random, random.sample(columns, random.randint(3, 4))))
        for _ in range(random.randint(3, 6))
    )


@dataclass(frozen=True, slots=True)
class Family:
    design: Callable[[Builder, Random, Word], Word]
    inputs_for: Callable[[int], float]
    """How many inputs give about so many gates."""

    def build(self, num_inputs: int, seed: bytes, *, wasteful: bool) -> tuple[Builder, Word]:
        """A circuit and its outputs. The seed alone decides its function."""
        random = Random(seed)
        style = Random(random.randbytes(len(seed)))
        builder = Builder(max(MIN_INPUTS, num_inputs), style if wasteful else None)
        inputs = _randomly_negated(random, random.sample(builder.inputs, len(builder.inputs)))
        outputs = self.design(builder, random, inputs)
        return builder, _randomly_negated(random, random.sample(outputs, len(outputs)))


FAMILIES = (
    Family(adder, lambda gates: gates / 13),
    Family(multiplier, lambda gates: math.sqrt(gates / 3.2)),
    Family(comparator, lambda gates: gates / 13),
    Family(alu, lambda gates: gates / 24),
    Family(control, lambda gates: gates / 29),
)
