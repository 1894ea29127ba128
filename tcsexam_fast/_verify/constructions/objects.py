"""Witnesses as plain Python values, for the second checkers and for plots."""

from fractions import Fraction
from typing import Any

from .witness import AnyWitness, Array, Witness

_FIRST_LETTER = ord("?")
_LETTER_BITS = 6


def _table(witness: AnyWitness) -> Array:
    if isinstance(witness, bytes):
        raise ValueError("a graph has no rows")
    return witness.table if isinstance(witness, Witness) else witness


def number_rows(witness: AnyWitness) -> list[list[Any]]:
    """Integers and fractions. A float stands for exactly the value that it holds."""
    if isinstance(witness, Witness) and witness.exact_row is not None:
        ratios = map(witness.exact_row, range(len(witness.table)))
        rows = [[Fraction(*entry) for entry in row] for row in ratios]
    else:
        rows = _table(witness).tolist()
    return [[int(each) if each == int(each) else Fraction(each) for each in row] for row in rows]


def word_rows(witness: AnyWitness, length: int) -> list[list[Any]]:
    rows = number_rows(witness)
    if len(rows[0]) == 1 and length > 1:
        return [
            [word >> at & 1 for at in range(max(length, word.bit_length()))] for (word,) in rows
        ]
    return rows


def is_edge_list(witness: AnyWitness) -> bool:
    table = _table(witness)
    stated = witness.order if isinstance(witness, Witness) else 0
    is_matrix = table.shape == (2, 2) and table.max() <= 1 and stated <= 2
    return len(table) == 0 or (table.shape[1] == 2 and not is_matrix)


def neighbour_sets(witness: AnyWitness, order: int = 0) -> list[set[int]]:
    """`order` counts the vertices of an edge list that does not say. Loops are kept."""
    if isinstance(witness, bytes):
        order, edges = _decode_line(witness)
    elif is_edge_list(witness):
        edges = [(one, other) for one, other in number_rows(witness)]
        stated = witness.order if isinstance(witness, Witness) else 0
        order = stated or order or 1 + max(map(max, edges))
    else:
        rows = number_rows(witness)
        order = len(rows)
        edges = [(a, b) for a, row in enumerate(rows) for b, entry in enumerate(row) if entry]
    graph: dict[int, set[int]] = {vertex: set() for vertex in range(order)}
    for one, other in edges:
        graph[one].add(other)
        graph[other].add(one)
    return list(graph.values())


def _decode_line(line: bytes) -> tuple[int, list[tuple[int, int]]]:
    letters = line.removeprefix(b":")
    tildes = 2 if letters.startswith(b"~~") else int(letters.startswith(b"~"))
    bits = "".join(f"{letter - _FIRST_LETTER:06b}" for letter in letters[tildes:])
    order_bits = _LETTER_BITS * (3 * tildes or 1)
    order, bits = int(bits[:order_bits], 2), bits[order_bits:]
    if not line.startswith(b":"):
        pairs = ((one, other) for other in range(order) for one in range(other))
        return order, [pair for pair, bit in zip(pairs, bits, strict=False) if bit == "1"]
    width = (order - 1).bit_length()
    edges, current = [], 0
    for start in range(0, len(bits) - width, width + 1):
        current += int(bits[start])
        other = int(bits[start + 1 : start + 1 + width] or "0", 2)
        if other > current:
            current = other
        elif current < order:
            edges.append((other, current))
    return order, edges
