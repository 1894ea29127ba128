"""Pairs of arithmetic circuits of unlike structure, for tests and benchmarks.

`pair("product", 32, seed)` draws two architectures. `pair(..., architectures=(x, y))` takes them.
"""

import subprocess
from random import Random
from typing import NamedTuple

from tcsexam_fast._tasks.generating import arithmetic
from tcsexam_fast._tasks.generating.circuit import FALSE, Builder, negated

from tests.cec.adders import ADDERS, TREES, Heap
from tests.cec.pairs import with_buried_fault, with_rare_fault
from tests.circuits.plain import Plain, binary, parse_binary, with_changed_literal

# For each encoding of partial products, how many bits of the multiplier one row takes.
ENCODINGS = {"plain": 1, "booth": 2, "booth8": 3}
NUM_SUMMANDS = 6


class Architecture(NamedTuple):
    encoding: str = "plain"
    tree: str = "array"
    adder: str = "ripple"

    @classmethod
    def drawn(cls, random):
        encoding = random.choices(list(ENCODINGS), weights=(3, 2, 1))[0]
        return cls(encoding, random.choice(list(TREES)), random.choice(list(ADDERS)))

    def __str__(self):
        return "/".join(self)


def _extended(word, width, signed):
    return (word + [word[-1] if signed else FALSE] * width)[:width]


class Datapath:
    """Word-level operations in one architecture."""

    def __init__(self, builder, architecture):
        self.builder = builder
        self._architecture = architecture

    def add(self, a, b):
        return ADDERS[self._architecture.adder](self.builder, a, b)

    def total(self, width, products=(), words=(), *, signed=False):
        """The sum of these products and words, through one tree and one adder."""
        heap = Heap(width)
        for a, b in products:
            if self._architecture.encoding == "plain":
                self._add_plain_rows(heap, a, b, signed)
            else:
                self._add_booth_rows(heap, a, b, signed)
        for word in words:
            heap.add_word(word, signed=signed)
        return self.reduced(heap)

    def reduced(self, heap):
        return self.add(*TREES[self._architecture.tree](self.builder, heap.columns()))[:-1]

    def _add_plain_rows(self, heap, a, b, signed):
        for i, x in enumerate(a):
            for j, y in enumerate(b):
                negative = signed and (i == len(a) - 1) != (j == len(b) - 1)
                heap.add(self.builder.both(x, y), i + j, negative=negative)

    def _add_booth_rows(self, heap, a, b, signed):
        builder, step = self.builder, ENCODINGS[self._architecture.encoding]
        once = _extended(a, len(a) + step, signed)
        multiples = [once, [FALSE, *once[:-1]]]
        if step == 3:
            multiples += [self.add(*multiples)[:-1], [FALSE, FALSE, *once[:-2]]]
        digits = [FALSE, *_extended(b, len(b) + step, signed)]
        for place in range(0, len(b) + (not signed), step):
            *low, sign = digits[place : place + step + 1]
            selects = self._booth_selects([builder.xor(bit, sign) for bit in low])
            row = [
                builder.xor(builder.any_of(map(builder.both, selects, bits)), sign)
                for bits in zip(*multiples, strict=True)
            ]
            heap.add_word(row, place, signed=True)
            heap.add(sign, place)

    def _booth_selects(self, bits):
        """Whether the magnitude, which is bits[0] + bits[1] + 2 * bits[2], is 1, 2 and so on."""
        both, (x, y, *high) = self.builder.both, bits
        odd, two = self.builder.xor(x, y), both(x, y)
        if not high:
            return [odd, two]
        even = self.builder.choose(high[0], both(negated(x), negated(y)), two)
        return [both(odd, negated(high[0])), even, both(odd, high[0]), both(two, high[0])]


# Each design takes a datapath, its operands, and whether to build its second form.
def _product(path, a, b, *, second, signed=False):
    return path.total(2 * len(a), [(b, a) if second else (a, b)], signed=signed)


def _signed_product(path, a, b, *, second):
    return _product(path, a, b, second=second, signed=True)


def _low_product(path, a, b, *, second):
    return _product(path, a, b, second=second)[: len(a)]


def _square(path, a, *, second):
    if not second:
        return path.total(2 * len(a), [(a, a)])
    heap = Heap(2 * len(a))
    for i, x in enumerate(a):
        for j, y in enumerate(a[: i + 1]):
            heap.add(path.builder.both(x, y), i + j + (i != j))
    return path.reduced(heap)


def _multiply_add(path, a, b, low, high, *, second):
    width = 2 * len(a)
    if second:
        return path.total(width, [(a, b)], [low + high])
    return path.add(path.total(width, [(a, b)]), low + high)[:-1]


def _dot_product(path, a, b, c, d, *, second):
    width = 2 * len(a)
    if second:
        return path.total(width, [(d, c), (b, a)])
    return path.add(path.total(width, [(a, b)]), path.total(width, [(c, d)]))[:-1]


def _sum(path, *words, second):
    width = len(words[0]) + (len(words) - 1).bit_length()
    if second:
        return path.total(width, words=words[::-1])
    total = words[0]
    for word in words[1:]:
        total = path.add(total, arithmetic.fitted(word, len(total)))[:width]
    return arithmetic.fitted(total, width)


def _distributed(path, a, b, c, *, second):
    width = len(a)
    if second:
        return path.add(path.total(width, [(a, b)]), path.total(width, [(a, c)]))[:-1]
    return path.total(width, [(a, path.add(b, c)[:-1])])


def _embedded(path, a, b, c, d, *, second):
    """A product whose operands come from other logic, and which only other logic reads."""
    builder = path.builder
    smaller = arithmetic.less(builder, c, d)
    if second:
        smaller = negated(
            builder.either(arithmetic.less(builder, d, c), arithmetic.equal(builder, c, d))
        )
    x = arithmetic.chosen(builder, smaller, a, c)
    y = [
        builder.xor(u, builder.xor(v, w)) if second else builder.xor(builder.xor(u, v), w)
        for u, v, w in zip(b, d, d[1:] + a[:1], strict=True)
    ]
    product = _product(path, x, y, second=second)
    masked = list(map(builder.both, product, d + c))
    rotated = arithmetic.chosen(builder, a[0], masked[1:] + masked[:1], masked)
    return [*rotated, arithmetic.less(builder, product, a + b)]


def _chained(path, a, b, c, *, second):
    """A product of the middle bits of another."""
    middle = _product(path, a, b, second=second)[len(a) // 2 :][: len(a)]
    return _product(path, list(map(path.builder.xor, middle, c)), c, second=second)


# For each design, its function and the number of its operands.
DESIGNS = {
    "product": (_product, 2),
    "signed": (_signed_product, 2),
    "low": (_low_product, 2),
    "square": (_square, 1),
    "multiply-add": (_multiply_add, 4),
    "dot": (_dot_product, 4),
    "sum": (_sum, NUM_SUMMANDS),
    "distributed": (_distributed, 3),
    "embedded": (_embedded, 4),
    "chained": (_chained, 3),
}


def circuit(design, width, architecture, *, second=False, style=None):
    """With a `style`, which is a Random, each XOR, choice and majority takes a form of its own."""
    build, num_operands = DESIGNS[design]
    builder = Builder(num_operands * width, style)
    operands = [builder.inputs[start:][:width] for start in range(0, len(builder.inputs), width)]
    outputs = build(Datapath(builder, architecture), *operands, second=second)
    return parse_binary(builder.aiger(outputs))[0]


def architectures_of(seed):
    random = Random(seed)
    return Architecture.drawn(random), Architecture.drawn(random)


def pair(design, width, seed=0, *, architectures=None, shuffle=False, styled=False):
    """Two equivalent circuits with operands of this width."""
    random = Random(seed)
    style = random if styled else None
    circuits = [
        circuit(design, width, architecture, second=bool(index), style=style)
        for index, architecture in enumerate(architectures or architectures_of(seed))
    ]
    return shuffled(random, *circuits) if shuffle else circuits


def shuffled(random, a, b):
    """Both circuits with their inputs and their outputs in one new order."""
    nodes = [0, *random.sample(range(1, a.num_inputs + 1), a.num_inputs)]
    order = random.sample(range(len(a.outputs)), len(a.outputs))

    def moved(literal):
        return 2 * nodes[literal // 2] + literal % 2 if literal // 2 < len(nodes) else literal

    return [
        Plain(
            each.num_inputs,
            [(moved(left), moved(right)) for left, right in each.gates],
            [moved(each.outputs[index]) for index in order],
        )
        for each in (a, b)
    ]


def mutated(random, original):
    """A circuit with one fault, which may be rare, and may be harmless."""
    if not original.gates or random.random() < 1 / 3:
        return parse_binary(with_changed_literal(random, binary(original)))[0]
    add_fault = random.choice([with_buried_fault, with_rare_fault])
    return add_fault(random, original, min(original.num_inputs, random.randint(8, 40)))


# For each design, the body of a Verilog module whose ports have N bits, and y twice as many.
VERILOG = {
    "product": "assign y = a * b;",
    "signed": "assign y = $signed(a) * $signed(b);",
    "multiply-add": "assign y = a * b + {c, d};",
    "dot": "assign y = a * b + c * d;",
    "difference": "assign y = a * b - c - d;",
    "sum": "assign y = a + b + c + d + (a ^ c) + (b & d);",
    "alu": "assign y = d[0] ? (c[0] ? a : ~a) * b : {a + b, c - d};",
}
# Options of Yosys's `synth`, whose last step is to optimise with ABC.
FLOWS = {
    "default": "",
    "booth": "-booth",
    "unoptimised": "-noabc",
    "unoptimised booth": "-noabc -booth",
    "unoptimised chains": "-noabc -noalumacc",
    "unoptimised kogge-stone": "-noabc -extra-map +/choices/kogge-stone.v",
    "unoptimised sklansky": "-noabc -booth -extra-map +/choices/sklansky.v",
}


def synthesised(yosys, design, width, flow, folder):
    """The path of the AIGER file that the program `yosys` makes of a design."""
    name = f"{design}{width}-{flow.replace(' ', '-')}"
    ports = f"input [{width - 1}:0] a, b, c, d, output [{2 * width - 1}:0] y"
    (folder / f"{name}.v").write_text(f"module top({ports}); {VERILOG[design]} endmodule\n")
    script = f"read_verilog {name}.v; synth -flatten {FLOWS[flow]}; aigmap; write_aiger {name}.aig"
    subprocess.run([yosys, "-qp", script], cwd=folder, check=True, capture_output=True, timeout=300)
    return folder / f"{name}.aig"
