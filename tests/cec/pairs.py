"""Pairs of circuits whose verdict is known, and an oracle for those where it is not."""

import io
import os

from pysat.solvers import Cadical195
from tcsexam_fast._tasks.generating import arithmetic
from tcsexam_fast._tasks.generating.circuit import Builder

from tcsexam_fast import _native
from tests.circuits.plain import Plain, binary, miter_clauses, parse_binary, read, simulate

# The provers that read adders, and so decide what tests would leave to the others.
ON_CELLS = ("algebra", "diagrams", "ripple")


class Copy:
    """Builds a circuit gate by gate, with no hashing."""

    def __init__(self, num_inputs, gates=()):
        self.num_inputs = num_inputs
        self.gates = list(gates)

    def both(self, a, b):
        self.gates.append((a, b))
        return 2 * (self.num_inputs + len(self.gates))

    def either(self, a, b):
        return self.both(a ^ 1, b ^ 1) ^ 1

    def xor(self, a, b):
        return self.either(self.both(a, b ^ 1), self.both(a ^ 1, b))

    def all_of(self, literals):
        result = 1
        for literal in literals:
            result = self.both(result, literal)
        return result

    def fanins(self, literal):
        index = literal // 2 - self.num_inputs - 1
        return self.gates[index] if index >= 0 else None

    def plain(self, outputs):
        return Plain(self.num_inputs, self.gates, list(outputs))


def rewritten(random, circuit, share=0.5):
    """The same function, with that share of the gates replaced by identities of Boolean algebra."""
    copy = Copy(circuit.num_inputs)
    images = list(range(0, 2 * circuit.num_inputs + 2, 2))

    def image(literal):
        return images[literal // 2] ^ literal % 2

    for gate in circuit.gates:
        a, b = random.sample([image(literal) for literal in gate], 2)
        kind = random.randrange(4) if random.random() < share else None
        if kind == 0 and (inner := copy.fanins(a)):
            if a % 2 == 0:
                result = copy.both(inner[0], copy.both(inner[1], b))
            else:
                result = copy.either(copy.both(inner[0] ^ 1, b), copy.both(inner[1] ^ 1, b))
        elif kind == 1:
            other = random.choice(images)
            result = copy.either(copy.all_of([other, a, b]), copy.all_of([other ^ 1, b, a]))
        elif kind == 2:
            result = copy.both(a, copy.xor(a, b) ^ 1)
        else:
            result = copy.both(a, b)
        images.append(result)
    return copy.plain(map(image, circuit.outputs))


def with_rare_fault(random, circuit, rarity):
    """Differs from `circuit` in one output, on one input in 2**rarity."""
    copy = Copy(circuit.num_inputs, circuit.gates)
    inputs = random.sample(range(1, circuit.num_inputs + 1), rarity)
    trigger = copy.all_of(2 * node + random.getrandbits(1) for node in inputs)
    outputs = list(circuit.outputs)
    faulty = random.randrange(len(outputs))
    outputs[faulty] = copy.xor(outputs[faulty], trigger)
    return copy.plain(outputs)


def with_buried_fault(random, circuit, rarity):
    """One inner gate is negated on one input in 2**rarity. That may or may not reach an output."""
    copy = Copy(circuit.num_inputs)
    inputs = random.sample(range(1, circuit.num_inputs + 1), rarity)
    trigger = copy.all_of(2 * node + random.getrandbits(1) for node in inputs)
    faulty = random.randrange(len(circuit.gates))
    images = list(range(0, 2 * circuit.num_inputs + 2, 2))
    for index, gate in enumerate(circuit.gates):
        result = copy.both(*(images[literal // 2] ^ literal % 2 for literal in gate))
        images.append(copy.xor(result, trigger) if index == faulty else result)
    return copy.plain(images[output // 2] ^ output % 2 for output in circuit.outputs)


def multipliers(width, swapped, *, copies=1, masked=False):
    """Products a * b or b * a. The two share almost no inner signal, so sweeping cannot help.

    If `masked`, each operand bit is the XOR of three inputs.
    """
    inputs_per_bit = 3 if masked else 1
    builder = Builder(2 * width * inputs_per_bit * copies)
    inputs = iter(builder.inputs)

    def operand_bit():
        bit = next(inputs)
        return builder.xor(builder.xor(bit, next(inputs)), next(inputs)) if masked else bit

    outputs = []
    for _ in range(copies):
        operands = [[operand_bit() for _ in range(width)] for _ in range(2)]
        a, b = reversed(operands) if swapped else operands
        columns = [[] for _ in range(2 * width)]
        for a_bit, x in enumerate(a):
            for b_bit, y in enumerate(b):
                columns[a_bit + b_bit].append(builder.both(x, y))
        rows = arithmetic.compressed(builder, columns, as_tree=False)
        outputs += arithmetic.ripple_sum(builder, *rows)[:-1]
    return parse_binary(builder.aiger(outputs))[0]


def commuted(width, **options):
    return [multipliers(width, swapped, **options) for swapped in (False, True)]


def high_halves(width):
    """Commuted products without their low bits but the first. No prover decides a wide pair."""
    pair = commuted(width)
    for circuit in pair:
        circuit.outputs[1:width] = [0] * (width - 1)
    return pair


def differ_by_sat(a, b):
    with Cadical195(bootstrap_with=miter_clauses(a, b)) as solver:
        return solver.solve()


def assert_counterexample(a, b, output, counterexample):
    assert len(counterexample) == a.num_inputs
    inputs = [int(bit) for bit in counterexample]
    values = zip(simulate(a, inputs, 1), simulate(b, inputs, 1), strict=True)
    assert [x != y for x, y in values].index(True) == output


def compare(a, b, *, without=(), outside=None, threads=1, budget=1.0, certificate=(), **options):
    """The engine's fields, with some of its methods switched off."""
    pair, control = (read(binary(a)), read(binary(b))), _native.Control(budget, threads)
    found = _native.compare_circuits(
        *pair, control, None, outside, certificate, set(without), **options
    )
    if found["status"] == "different":
        assert_counterexample(a, b, found["output"], found["counterexample"])
    return found


def certified(a, b, **options):
    """The engine's fields, and the text of its proof."""
    with open(os.devnull, "wb") as formula, open(os.memfd_create("proof"), "w+b") as proof:
        found = compare(a, b, certificate=[formula.fileno(), proof.fileno()], **options)
        proof.seek(0)
        return found, proof.read()


def fault_in(proof, a, b, has_parts=True):
    """Why the checker rejects the proof, or None."""
    pair, stream = (read(binary(a)), read(binary(b))), io.BytesIO(proof)
    try:
        _native.check_proof(*pair, b"proof", stream.read, _native.Control(), has_parts=has_parts)
    except _native.Rejection as error:
        return str(error)
    return None
