"""Circuits in plain Python, written from the formats' definitions, to test the native code by."""

import io
from functools import cache
from typing import NamedTuple

from tcsexam_fast._native import Circuit, Text


class Plain(NamedTuple):
    num_inputs: int
    gates: list
    outputs: list


def read(content):
    """The native reader's view of a file."""
    return Circuit.read(Text("circuit", content))


def plain_of(circuit):
    return Plain(circuit.num_inputs, circuit.gates, circuit.outputs)


def random_circuit(random, num_inputs, num_gates, num_outputs, reach=None):
    """Has XORs and choices, and equal, opposite and constant fan-ins. `reach` limits a wire."""
    gates = []

    def pick():
        end = 2 * (1 + num_inputs + len(gates))
        if random.random() < 0.3:
            return random.randrange(2 * (1 + num_inputs))
        return random.randrange(max(0, end - 2 * (reach or end)), end)

    def both(a, b):
        gates.append((a, b))
        return 2 * (num_inputs + len(gates))

    while len(gates) < num_gates:
        select, then = pick(), pick()
        first = both(select, then)
        if (kind := random.randrange(3)) > 0:
            both(first ^ 1, both(then ^ 1 if kind == 1 else pick(), select ^ 1) ^ 1)
    return Plain(num_inputs, gates, [pick() for _ in range(num_outputs)])


def binary(circuit):
    num_inputs, gates, outputs = circuit
    header = f"aig {num_inputs + len(gates)} {num_inputs} 0 {len(outputs)} {len(gates)}\n"
    content = bytearray((header + "".join(f"{output}\n" for output in outputs)).encode())
    for node, gate in enumerate(gates, num_inputs + 1):
        for number in (2 * node - max(gate), max(gate) - min(gate)):
            while number >= 128:
                content.append(128 + number % 128)
                number //= 128
            content.append(number)
    return bytes(content)


def parse_binary(content):
    """The circuit and the bytes behind its last gate. Raises ValueError or LookupError."""
    stream = io.BytesIO(content.lstrip())
    magic, *counts = stream.readline().split()
    largest, num_inputs, num_latches, num_outputs, num_gates, *more = map(int, counts)
    if magic != b"aig" or num_latches or any(more) or largest != num_inputs + num_gates:
        raise ValueError("header")
    outputs = [int(stream.readline()) for _ in range(num_outputs)]
    if not all(0 <= output <= 2 * largest + 1 for output in outputs):
        raise ValueError("output")

    body = stream.read()
    position = 0
    gates = []
    for own in range(2 * num_inputs + 2, 2 * largest + 2, 2):
        left, position = _less_difference(own, body, position)
        right, position = _less_difference(left, body, position)
        if left == own or right < 0:
            raise ValueError("gate")
        gates.append((left, right))
    return Plain(num_inputs, gates, outputs), body[position:]


def _less_difference(literal, body, position):
    for shift in range(0, 70, 7):
        byte = body[position]
        position += 1
        literal -= (byte & 127) << shift
        if byte < 128:
            return literal, position
    raise ValueError("number")


def with_changed_literal(random, content):
    """A binary file with one fan-in negated or moved, which may or may not change its function."""
    try:
        circuit, _ = parse_binary(content)
        index = random.randrange(len(circuit.gates))
    except (ValueError, LookupError):
        return content
    kept, changed = random.sample(circuit.gates[index], 2)
    earlier = random.randrange(2 * (circuit.num_inputs + 1 + index))
    circuit.gates[index] = kept, random.choice((changed ^ 1, earlier))
    return binary(circuit)


@cache
def all_patterns(num_inputs):
    """Each input's values, with a bit for each minterm, and the integer with all those bits."""
    length = 1 << num_inputs
    periods = ("1" * (1 << bit) + "0" * (1 << bit) for bit in range(num_inputs))
    return [int(period * (length // len(period)), 2) for period in periods], (1 << length) - 1


def simulate(circuit, inputs, ones):
    values = [0, *inputs]
    for left, right in circuit.gates:
        one, other = values[left >> 1], values[right >> 1]
        values.append((one ^ ones if left & 1 else one) & (other ^ ones if right & 1 else other))
    return [values[out >> 1] ^ ones if out & 1 else values[out >> 1] for out in circuit.outputs]


def function_of(circuit):
    return simulate(circuit, *all_patterns(circuit.num_inputs))


def truth_file(num_inputs, rows):
    return "".join(f"{row:0{1 << num_inputs}b}\n" for row in rows).encode()


def miter_clauses(a, b):
    """The formula of docs/circuits.md."""
    clauses = [[-1]]
    last = 1 + a.num_inputs
    outputs = []
    for circuit in (a, b):
        signed = [sign * (1 + node) for node in range(1 + a.num_inputs) for sign in (1, -1)]
        for left, right in circuit.gates:
            last += 1
            clauses += [[-last, signed[left]], [-last, signed[right]]]
            clauses.append([last, -signed[left], -signed[right]])
            signed += [last, -last]
        outputs.append([signed[output] for output in circuit.outputs])
    differences = range(last + 1, last + 1 + len(a.outputs))
    for difference, x, y in zip(differences, *outputs, strict=True):
        clauses += [[-difference, x, y], [-difference, -x, -y]]
    return [*clauses, list(differences)]
