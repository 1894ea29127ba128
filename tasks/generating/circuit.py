"""Builds and-inverter graphs, and writes them as AIGER or as truth tables.

A signal is an AIGER literal: twice a node, plus one if it is negated.
"""

from collections.abc import Iterable, Iterator
from functools import reduce
from random import Random

FALSE = 0
TRUE = 1

_GROUP_BITS = 7
_MORE_GROUPS = 1 << _GROUP_BITS


def negated(signal: int) -> int:
    return signal ^ 1


class Builder:
    """A circuit under construction.

    With a `style`, compound gates take one of several forms at random, some of them wasteful, as a
    naive synthesis tool would leave them. Without one they take the smallest.
    """

    def __init__(self, num_inputs: int, style: Random | None = None) -> None:
        self.inputs = [2 * node for node in range(1, num_inputs + 1)]
        self._style = style
        self._gates: dict[tuple[int, int], int] = {}

    def both(self, a: int, b: int) -> int:
        smaller, larger = sorted((a, b))
        if smaller in (FALSE, negated(larger)):
            return FALSE
        if smaller in (TRUE, larger):
            return larger
        fresh = 2 * (1 + len(self.inputs) + len(self._gates))
        return self._gates.setdefault((larger, smaller), fresh)

    def either(self, a: int, b: int) -> int:
        return negated(self.both(negated(a), negated(b)))

    def all_of(self, signals: Iterable[int]) -> int:
        return reduce(self.both, signals, TRUE)

    def any_of(self, signals: Iterable[int]) -> int:
        return reduce(self.either, signals, FALSE)

    def xor(self, a: int, b: int) -> int:
        form = self._form(3)
        if form == 1:
            return self.either(self.both(a, negated(b)), self.both(negated(a), b))
        not_both = negated(self.both(a, b))
        if form == 2:
            return self.either(self.both(a, not_both), self.both(b, not_both))
        return self.both(not_both, self.either(a, b))

    def choose(self, select: int, then: int, otherwise: int) -> int:
        form = self._form(3)
        if form == 1:
            return self.both(self.either(negated(select), then), self.either(select, otherwise))
        chosen = self.either(self.both(select, then), self.both(negated(select), otherwise))
        return self.either(chosen, self.both(then, otherwise)) if form == 2 else chosen

    def full_adder(self, a: int, b: int, c: int) -> tuple[int, int]:
        """The sum and the carry."""
        odd = self.xor(a, b)
        form = self._form(3)
        if form == 1:
            carry = self.any_of([self.both(a, b), self.both(a, c), self.both(b, c)])
        elif form == 2:
            carry = self.choose(odd, c, a)
        else:
            carry = self.either(self.both(a, b), self.both(odd, c))
        return self.xor(odd, c), carry

    def aiger(self, outputs: list[int]) -> bytes:
        """Binary AIGER, without the gates that no output needs."""
        renamed = {signal: signal for signal in (FALSE, *self.inputs)}
        body = bytearray()
        for own, *fan_ins in self._needed_gates(outputs):
            larger, smaller = (renamed[signal & ~1] | signal & 1 for signal in fan_ins)
            renamed[own] = 2 * len(renamed)
            body.extend(_groups(renamed[own] - larger))
            body.extend(_groups(larger - smaller))
        num_nodes, num_inputs = len(renamed) - 1, len(self.inputs)
        lines = [f"aig {num_nodes} {num_inputs} 0 {len(outputs)} {num_nodes - num_inputs}"]
        lines += [str(renamed[signal & ~1] | signal & 1) for signal in outputs]
        return "\n".join(lines).encode() + b"\n" + body

    def truth_table(self, outputs: list[int]) -> bytes:
        """A line for each output, with the highest minterm first."""
        length = 1 << len(self.inputs)
        columns = {FALSE: 0}
        for bit, signal in enumerate(self.inputs):
            period = "1" * (1 << bit) + "0" * (1 << bit)
            columns[signal] = int(period * (length // len(period)), 2)

        def column(signal: int) -> int:
            return columns[signal & ~1] ^ ((1 << length) - 1 if signal & 1 else 0)

        for own, larger, smaller in self._needed_gates(outputs):
            columns[own] = column(larger) & column(smaller)
        return "".join(f"{column(signal):0{length}b}\n" for signal in outputs).encode()

    def _form(self, count: int) -> int:
        return self._style.randrange(count) if self._style else 0

    def _needed_gates(self, outputs: list[int]) -> list[tuple[int, int, int]]:
        needed = {signal & ~1 for signal in outputs}
        gates = []
        for (larger, smaller), own in reversed(self._gates.items()):
            if own in needed:
                needed.update((larger & ~1, smaller & ~1))
                gates.append((own, larger, smaller))
        return gates[::-1]


def _groups(number: int) -> Iterator[int]:
    while number >= _MORE_GROUPS:
        yield number % _MORE_GROUPS | _MORE_GROUPS
        number >>= _GROUP_BITS
    yield number
