"""Adders of two words, and trees that reduce columns of bits to two words.

Words have their lowest bit first. An adder takes two of one width and gives one bit more.
"""

from functools import partial
from itertools import zip_longest

from tcsexam_fast._tasks.generating import arithmetic
from tcsexam_fast._tasks.generating.circuit import FALSE, TRUE, negated

BLOCK = 4


def _doublings(width):
    return [1 << level for level in range(width.bit_length())]


# Each network lists the pairs (position, lower position) whose groups are joined, in order.
def _kogge_stone(width):
    return [(i, i - step) for step in _doublings(width) for i in reversed(range(step, width))]


def _sklansky(width):
    steps = _doublings(width)
    return [(i, i // step * step - 1) for step in steps for i in range(width) if i & step]


def _brent_kung(width):
    steps = _doublings(width)
    up = [(i, i - step) for step in steps for i in range(2 * step - 1, width, 2 * step)]
    down = [(i, i - step) for step in steps[::-1] for i in range(3 * step - 1, width, 2 * step)]
    return up + down


def _on_odd_positions(network, width):
    inner = [(2 * i + 1, 2 * j + 1) for i, j in network(width // 2)]
    first, last = ([(i, i - 1) for i in range(start, width, 2)] for start in (1, 2))
    return first + inner + last


def _carries(builder, network, generates, propagates):
    generates, propagates = list(generates), list(propagates)
    for i, j in network(len(generates)):
        generates[i] = builder.either(generates[i], builder.both(propagates[i], generates[j]))
        propagates[i] = builder.both(propagates[i], propagates[j])
    return generates


def _prefix(network, builder, a, b, *, by_or=False):
    odd = list(map(builder.xor, a, b))
    propagates = map(builder.either, a, b) if by_or else odd
    carries = _carries(builder, network, map(builder.both, a, b), propagates)
    return [*map(builder.xor, odd, [FALSE, *carries]), carries[-1]]


def _ling(builder, a, b):
    """The network gives pseudo-carries, which select between two values of each sum bit."""
    odd, passes = list(map(builder.xor, a, b)), [FALSE, *map(builder.either, a, b)]
    pseudo = [FALSE, *_carries(builder, _sklansky, map(builder.both, a, b), passes)]
    total = [builder.choose(pseudo[i], builder.xor(p, passes[i]), p) for i, p in enumerate(odd)]
    return [*total, builder.both(pseudo[-1], passes[-1])]


def _conditional(builder, a, b):
    def cases(start, end):
        if end - start == 1:
            return [list(builder.full_adder(a[start], b[start], carry)) for carry in (FALSE, TRUE)]
        middle = (start + end) // 2
        without, with_carry = cases(middle, end)
        return [
            low[:-1] + arithmetic.chosen(builder, low[-1], with_carry, without)
            for low in cases(start, middle)
        ]

    return cases(0, len(a))[0]


def _in_blocks(add_block, builder, a, b):
    total = [FALSE]
    for start in range(0, len(a), BLOCK):
        total[-1:] = add_block(builder, a[start:][:BLOCK], b[start:][:BLOCK], total[-1])
    return total


def _skip_block(builder, a, b, carry):
    *bits, rippled = arithmetic.ripple_sum(builder, a, b, carry)
    return [*bits, builder.choose(builder.all_of(map(builder.xor, a, b)), carry, rippled)]


def _lookahead_block(builder, a, b, carry):
    odd, sources = list(map(builder.xor, a, b)), [carry, *map(builder.both, a, b)]
    carries = [
        builder.any_of(builder.all_of([*odd[j:i], sources[j]]) for j in range(i + 1))
        for i in range(len(sources))
    ]
    return [*map(builder.xor, odd, carries), carries[-1]]


def _increment_block(builder, a, b, carry):
    *bits, generated = arithmetic.ripple_sum(builder, a, b)
    *bits, passed = arithmetic.ripple_sum(builder, bits, [FALSE] * len(bits), carry)
    return [*bits, builder.either(generated, passed)]


ADDERS = {
    "ripple": arithmetic.ripple_sum,
    "kogge-stone": partial(_prefix, _kogge_stone),
    "sklansky": partial(_prefix, _sklansky),
    "brent-kung": partial(_prefix, _brent_kung),
    "han-carlson": partial(_prefix, partial(_on_odd_positions, _kogge_stone)),
    "ladner-fischer": partial(_prefix, partial(_on_odd_positions, _sklansky), by_or=True),
    "ling": _ling,
    "select": arithmetic.carry_select_sum,
    "conditional": _conditional,
    "skip": partial(_in_blocks, _skip_block),
    "lookahead": partial(_in_blocks, _lookahead_block),
    "increment": partial(_in_blocks, _increment_block),
}


def _rows(columns):
    rows = [list(row) for row in zip_longest(*columns, fillvalue=FALSE)]
    return rows + [[FALSE] * len(columns)] * (2 - len(rows))


def _shifted(word):
    return [FALSE, *word[:-1]]


def _three_to_two(builder, *rows):
    sums, carries = zip(*map(builder.full_adder, *rows), strict=True)
    return [list(sums), _shifted(carries)]


def _four_to_two(builder, *rows):
    """Compressors with a balanced XOR tree, in which the first full adder's sum does not exist."""
    sums, carries, passed = [], [], FALSE
    for a, b, c, d in zip(*rows, strict=True):
        first = builder.xor(a, b)
        odd = builder.xor(first, builder.xor(c, d))
        sums.append(builder.xor(odd, passed))
        carries.append(builder.choose(odd, passed, d))
        passed = builder.choose(first, c, a)
    return [sums, _shifted(carries)]


def _array(builder, columns):
    rows = _rows(columns)
    while len(rows) > 2:
        rows[:3] = _three_to_two(builder, *rows[:3])
    return rows


def _by_rows(size, builder, columns):
    rows = _rows(columns)
    while len(rows) > 2:
        groups = [rows[start : start + size] for start in range(0, len(rows), size)]
        rows = []
        for group in groups:
            reduce = {3: _three_to_two, 4: _four_to_two}.get(len(group))
            rows += reduce(builder, *group) if reduce else group
    return rows


def _dadda(builder, columns):
    heights = [2]
    while heights[-1] < max(map(len, columns)):
        heights.append(heights[-1] * 3 // 2)
    columns = [list(column) for column in columns]
    for height in reversed(heights):
        carries = []
        for column in columns:
            column += carries
            carries = []
            while len(column) > height:
                third = column.pop(0) if len(column) > height + 1 else FALSE
                bit, carry = builder.full_adder(column.pop(0), column.pop(0), third)
                column.append(bit)
                carries.append(carry)
    return _rows(columns)


TREES = {
    "array": _array,
    "wallace": partial(_by_rows, 3),
    "compressor": partial(_by_rows, 4),
    "dadda": _dadda,
    "queue": partial(arithmetic.compressed, as_tree=True),
}


class Heap:
    """A sum of weighted bits and a constant, modulo 2**width."""

    def __init__(self, width):
        self.width = width
        self._columns = [[] for _ in range(width)]
        self._constant = 0

    def add(self, bit, place, *, negative=False):
        if negative:
            self._constant -= 1 << place
            bit = negated(bit)
        if bit == TRUE:
            self._constant += 1 << place
        elif bit != FALSE and place < self.width:
            self._columns[place].append(bit)

    def add_word(self, word, place=0, *, signed=False):
        for index, bit in enumerate(word):
            self.add(bit, place + index, negative=signed and index == len(word) - 1)

    def columns(self):
        ones = ([TRUE] * (self._constant >> place & 1) for place in range(self.width))
        return [column + one for column, one in zip(self._columns, ones, strict=True)]
