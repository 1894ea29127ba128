"""The second checkers, for values beyond a record.

Each follows its family's definition in Python's own integers, by another method than the fast
checker's, and shares no code with it. Each answers whether the witness proves the value.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, product
from typing import Any

from tcsexam_fast._native import Undecided

from . import plain_tours
from .objects import neighbour_sets, number_rows, word_rows
from .witness import AnyWitness, Witness

Params = Mapping[str, Any]
Value = int | Fraction

_MAX_OUTPUTS = 1 << 22


def confirms(family: str, witness: AnyWitness, params: Params, value: Value) -> bool:
    return _CHECKERS[family](witness, params, value)


def _ramsey(witness: AnyWitness, params: Params, value: Value) -> bool:
    def has_clique(joined: list[set[int]], candidates: set[int], size: int) -> bool:
        if size == 0 or len(candidates) < size:
            return size == 0
        return any(
            has_clique(
                joined, {each for each in candidates & joined[first] if each > first}, size - 1
            )
            for first in candidates
        )

    red = neighbour_sets(witness, params.get("n", 0))
    vertices = set(range(len(red)))
    blue = [vertices - neighbours for neighbours in red]
    return len(red) == value and not (
        has_clique(red, vertices, params["s"]) or has_clique(blue, vertices, params["t"])
    )


def _has_girth(graph: list[set[int]], least: int) -> bool:
    """The ends of an edge on a short cycle are joined by a short path without it."""
    for start, neighbours in enumerate(graph):
        for end in (each for each in neighbours if each >= start):
            reached, frontier = {start}, neighbours - {end}
            for _ in range(least - 3):
                reached |= frontier
                frontier = {far for near in frontier for far in graph[near]} - reached
                if end in frontier:
                    return False
            if end == start:
                return False
    return True


def _girth5(witness: AnyWitness, params: Params, value: Value) -> bool:
    graph = neighbour_sets(witness, params.get("n", 0))
    has_order = len(graph) == params.get("n", len(graph))
    return has_order and sum(map(len, graph)) == 2 * value and _has_girth(graph, 5)


def _cage(witness: AnyWitness, params: Params, value: Value) -> bool:
    graph = neighbour_sets(witness, params.get("n", 0))
    regular = set(map(len, graph)) == {params["degree"]}
    return len(graph) == value and regular and _has_girth(graph, params["girth"])


def _distinct(rows: Sequence[Sequence[Any]], width: int | None, base: int) -> set[tuple[Any, ...]]:
    """The different rows, or none if one has another width or a digit outside the base."""
    digits = {digit for row in rows for digit in row}
    fitting = digits <= set(range(base)) and {len(row) for row in rows} == {width or len(rows[0])}
    return set(map(tuple, rows)) if fitting else set()


def _binary_code(witness: AnyWitness, params: Params, value: Value) -> bool:
    rows = word_rows(witness, params.get("length", 0))
    words = _distinct(rows, params.get("length"), 2)
    if len(words) != value or (params["repeats"] == "invalid" and len(words) != len(rows)):
        return False
    return all(
        sum(a != b for a, b in zip(one, other, strict=True)) >= params["distance"]
        for one, other in combinations(words, 2)
    )


def _covering_code(witness: AnyWitness, params: Params, value: Value) -> bool:
    words = _distinct(word_rows(witness, params.get("length", 0)), params.get("length"), 2)
    return len(words) == value and all(
        any(
            sum(a != b for a, b in zip(word, target, strict=True)) <= params["radius"]
            for word in words
        )
        for target in product((0, 1), repeat=len(min(words)))
    )


def _capset(witness: AnyWitness, params: Params, value: Value) -> bool:
    points = _distinct(number_rows(witness), params.get("dimension"), 3)
    return len(points) == value and not any(
        tuple((-a - b) % 3 for a, b in zip(one, other, strict=True)) in points
        for one, other in combinations(points, 2)
    )


def _vdw(witness: AnyWitness, params: Params, value: Value) -> bool:
    colours = [colour for row in number_rows(witness) for colour in row]
    terms = params["k"]
    if len(colours) != value or not set(colours) <= set(range(params.get("colours", 2))):
        return False
    return all(
        len(set(colours[start : start + terms * step : step])) > 1
        for step in range(1, len(colours))
        for start in range(len(colours) - (terms - 1) * step)
    )


def _mols(witness: AnyWitness, params: Params, value: Value) -> bool:
    rows = number_rows(witness)
    order = params["order"]
    squares = [rows[start : start + order] for start in range(0, len(rows), order)]
    lines = rows + [list(column) for square in squares for column in zip(*square, strict=True)]
    cells = [[symbol for row in square for symbol in row] for square in squares]
    return (
        len(squares) == value
        and all(sorted(line) == list(range(order)) for line in lines)
        and all(len(set(zip(*pair, strict=True))) == order**2 for pair in combinations(cells, 2))
    )


def _sorting_network(witness: AnyWitness, params: Params, value: Value) -> bool:
    comparators = number_rows(witness)
    stated = witness.order if isinstance(witness, Witness) else 0
    wires = params.get("inputs") or stated or 1 + max(map(max, comparators))
    # Wires that have not met yet keep their outputs apart, under the mask of their group.
    groups = {1 << wire: {0, 1 << wire} for wire in range(wires)}
    for low, high in comparators:
        swap, joined, outputs = 1 << low | 1 << high, 0, {0}
        for group in [group for group in groups if group & swap]:
            if len(outputs) * len(groups[group]) > _MAX_OUTPUTS:
                raise Undecided(f"more outputs than the limit of {_MAX_OUTPUTS}")
            joined |= group
            outputs = {one | other for one, other in product(outputs, groups.pop(group))}
        groups[joined] = {each ^ swap if each & swap == 1 << low else each for each in outputs}
    well_formed = all(0 <= low < high < wires for low, high in comparators)
    sorted_outputs = {2**wires - 2**zeros for zeros in range(wires + 1)}
    return len(comparators) == value and well_formed and [*groups.values()] == [sorted_outputs]


def _quantum_code(witness: AnyWitness, params: Params, value: Value) -> bool:
    """An operator is one integer, with two bits for each qubit. A product is their XOR."""
    rows = number_rows(witness)
    stated = witness.order if isinstance(witness, Witness) else 0
    are_bits = max(map(max, rows)) <= 1 and len(rows[0]) % 2 == 0
    qubits = params.get("n") or stated or len(rows[0]) // (1 + are_bits)
    wanted = qubits - params["k"] if "k" in params else len(rows)
    if len(rows[0]) == 2 * qubits:
        rows = [[row[at] + 2 * row[qubits + at] for at in range(qubits)] for row in rows]
    generators = [sum(int(code) << 2 * at for at, code in enumerate(row)) for row in rows]
    low_bits = (4**qubits - 1) // 3
    swapped = [(each & low_bits) << 1 | (each >> 1 & low_bits) for each in generators]
    basis: list[int] = []

    def syndrome(operator: int) -> tuple[int, ...]:
        return tuple((operator & each).bit_count() % 2 for each in swapped)

    def remainder(operator: int) -> int:
        for each in basis:
            operator = min(operator, operator ^ each)
        return operator

    for generator in generators:
        basis.append(remainder(generator))
    if len(basis) != wanted or 0 in basis or any(map(any, map(syndrome, generators))):
        return False
    cosets: dict[tuple[int, ...], int] = {}
    for weight in range(int(value) // 2 + 1):
        for places in combinations(range(qubits), weight):
            for codes in product((1, 2, 3), repeat=weight):
                error = sum(code << 2 * at for at, code in zip(places, codes, strict=True))
                coset = remainder(error)
                look_up = cosets.setdefault if 2 * weight < value else cosets.get
                if look_up(syndrome(error), coset) != coset:
                    return False
    return True


def _dot(one: Sequence[Any], other: Sequence[Any]) -> Any:
    return sum(a * b for a, b in zip(one, other, strict=True))


def _has_shape(points: list[list[Any]], params: Params) -> bool:
    shape = len(points), len(points[0])
    return shape == (params.get("n", shape[0]), params.get("dimension", shape[1]))


def _kissing(witness: AnyWitness, params: Params, value: Value) -> bool:
    vectors = number_rows(witness)
    norms = [_dot(vector, vector) for vector in vectors]
    longest = max(norms)
    if len(vectors) != value or 0 in norms or not _has_shape(vectors, params):
        return False
    return all(
        norms[one] + norms[other] - 2 * _dot(vectors[one], vectors[other]) >= longest
        for one, other in combinations(range(len(vectors)), 2)
    )


def _circles(witness: AnyWitness, params: Params, value: Value) -> bool:
    centres = number_rows(witness)
    return (
        _has_shape(centres, params)
        and all(value <= coordinate <= 1 - value for centre in centres for coordinate in centre)
        and all(
            (x - u) ** 2 + (y - v) ** 2 >= 4 * value**2
            for (x, y), (u, v) in combinations(centres, 2)
        )
    )


def _spherical_code(witness: AnyWitness, params: Params, value: Value) -> bool:
    vectors = number_rows(witness)
    norms = [_dot(vector, vector) for vector in vectors]
    if not _has_shape(vectors, params) or 0 in norms:
        return False
    for one, other in combinations(range(len(vectors)), 2):
        inner = _dot(vectors[one], vectors[other])
        if inner * abs(inner) > value * max(value, -value) * norms[one] * norms[other]:
            return False
    return True


_CHECKERS: dict[str, Callable[[AnyWitness, Params, Value], bool]] = {
    "binary-code": _binary_code,
    "cage": _cage,
    "capset": _capset,
    "circles-in-square": _circles,
    "covering-code": _covering_code,
    "girth5": _girth5,
    "kissing": _kissing,
    "mols": _mols,
    "quantum-code": _quantum_code,
    "ramsey": _ramsey,
    "sorting-network": _sorting_network,
    "spherical-code": _spherical_code,
    "tsp-gap": plain_tours.confirms,
    "vdw": _vdw,
}
