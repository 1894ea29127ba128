"""Operations on words of signals, least significant bit first."""

from collections import deque

from .circuit import FALSE, TRUE, Builder, negated

Word = list[int]


def constant(value: int, width: int) -> Word:
    return [TRUE if value >> bit & 1 else FALSE for bit in range(width)]


def fitted(word: Word, width: int) -> Word:
    """Cut off, or filled up with zeros."""
    return word[:width] + [FALSE] * (width - len(word))


def inverted(word: Word) -> Word:
    return [negated(signal) for signal in word]


def chosen(builder: Builder, select: int, then: Word, otherwise: Word) -> Word:
    return [builder.choose(select, x, y) for x, y in zip(then, otherwise, strict=True)]


def ripple_sum(builder: Builder, a: Word, b: Word, carry: int = FALSE) -> Word:
    """Like the other sums, it takes words of one width and gives one bit more."""
    total = []
    for x, y in zip(a, b, strict=True):
        bit, carry = builder.full_adder(x, y, carry)
        total.append(bit)
    return [*total, carry]


def carry_select_sum(builder: Builder, a: Word, b: Word, carry: int = FALSE) -> Word:
    block = 4
    total = []
    for start in range(0, len(a), block):
        x, y = a[start : start + block], b[start : start + block]
        cases = ripple_sum(builder, x, y, TRUE), ripple_sum(builder, x, y, FALSE)
        *bits, carry = chosen(builder, carry, *cases)
        total += bits
    return [*total, carry]


def prefix_sum(builder: Builder, a: Word, b: Word, carry: int = FALSE) -> Word:
    """Sklansky's adder: each round joins neighbouring groups of positions."""
    odd = [builder.xor(x, y) for x, y in zip(a, b, strict=True)]
    generates = [carry, *map(builder.both, a, b)]
    propagates = [FALSE, *odd]
    for level in range(len(a).bit_length()):
        for position in range(len(generates)):
            if position >> level & 1:
                below = (position >> level << level) - 1
                passed = builder.both(propagates[position], generates[below])
                generates[position] = builder.either(generates[position], passed)
                propagates[position] = builder.both(propagates[position], propagates[below])
    return [*map(builder.xor, odd, generates), generates[-1]]


SUMS = (ripple_sum, carry_select_sum, prefix_sum)


def compressed(builder: Builder, columns: list[Word], as_tree: bool) -> tuple[Word, Word]:
    """Two words with the sum of all bits in `columns`, by a tree or by chains of full adders."""
    pairs = []
    carries: Word = []
    for column in columns:
        waiting = deque(column + carries)
        carries = []
        while len(waiting) > 2:
            bit, carry = builder.full_adder(*(waiting.popleft() for _ in range(3)))
            waiting.insert(len(waiting) if as_tree else 0, bit)
            carries.append(carry)
        pairs.append(fitted(list(waiting), 2))
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]


def less(builder: Builder, a: Word, b: Word) -> int:
    result = FALSE
    for x, y in zip(a, b, strict=True):
        result = builder.choose(builder.xor(x, y), y, result)
    return result


def equal(builder: Builder, a: Word, b: Word) -> int:
    return builder.all_of(negated(builder.xor(x, y)) for x, y in zip(a, b, strict=True))
