"""Symmetric TSPLIB instances, with distances rounded as TSPLIB defines them, but exactly."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from tcsexam_fast._native import Rejection
from tcsexam_fast._verify.constructions.witness import Witness

from .tables import (
    Context,
    Rows,
    numbered_lines,
    require_few_cities,
    require_few_coordinates,
    to_witness,
)

_SECTION = re.compile(r"^[^\S\n]*(?:EDGE_WEIGHT|NODE_COORD)_SECTION", re.MULTILINE)
_KEYWORD_LINE = re.compile(r"\s*([A-Z][A-Z_]*[A-Z])\b\s*:?(.*)")

# Whether a row lists a column, for each way to write a matrix.
_LISTED: dict[str, Callable[[int, int], bool]] = {
    "FULL_MATRIX": lambda row, column: True,
    **dict.fromkeys(("UPPER_ROW", "LOWER_COL"), lambda row, column: column > row),
    **dict.fromkeys(("LOWER_ROW", "UPPER_COL"), lambda row, column: column < row),
    **dict.fromkeys(("UPPER_DIAG_ROW", "LOWER_DIAG_COL"), lambda row, column: column >= row),
    **dict.fromkeys(("LOWER_DIAG_ROW", "UPPER_DIAG_COL"), lambda row, column: column <= row),
}


def _nearest_root(square: Fraction) -> int:
    return (math.isqrt(math.floor(4 * square)) + 1) // 2


def _root_above(square: Fraction) -> int:
    return math.isqrt(math.ceil(square) - 1) + 1 if square else 0


_DISTANCES: dict[str, Callable[[Fraction, Fraction], int]] = {
    "EUC_2D": lambda dx, dy: _nearest_root(dx * dx + dy * dy),
    "CEIL_2D": lambda dx, dy: _root_above(dx * dx + dy * dy),
    "ATT": lambda dx, dy: _root_above((dx * dx + dy * dy) / 10),
    "MAN_2D": lambda dx, dy: math.floor(abs(dx) + abs(dy) + Fraction(1, 2)),
    "MAX_2D": lambda dx, dy: math.floor(max(abs(dx), abs(dy)) + Fraction(1, 2)),
}


def is_tsplib(string: str) -> bool:
    return "_SECTION" in string and bool(_SECTION.search(string))


def read(string: str, context: Context) -> Witness:
    fields, sections = _parse(string, context)
    kind = fields.get("EDGE_WEIGHT_TYPE", "EXPLICIT")
    dimension = fields.get("DIMENSION", "")
    if not (dimension.isdecimal() and len(dimension) < 10):
        raise Rejection(f"{context.name}: DIMENSION must be the number of cities")
    cities = int(dimension)
    require_few_cities(cities, context)
    if context.layout == "rectilinear" and kind != "MAN_2D":
        raise Rejection(f"{context.name}: EDGE_WEIGHT_TYPE is {kind[:40]!a}, but wanted MAN_2D")
    if kind == "EXPLICIT":
        weights = sections.get("EDGE_WEIGHT_SECTION", Rows(context, []))
        return to_witness(_matrix(weights, cities, fields.get("EDGE_WEIGHT_FORMAT", "")))
    if kind not in _DISTANCES:
        known = ", ".join(("EXPLICIT", *_DISTANCES))
        raise Rejection(f"{context.name}: EDGE_WEIGHT_TYPE is {kind[:40]!a}, but wanted {known}")
    points = _points(sections.get("NODE_COORD_SECTION", Rows(context, [])), cities)
    if context.layout == "rectilinear":
        return to_witness(Rows(context, list(points)))
    require_few_coordinates(points, context)
    distance = _DISTANCES[kind]
    matrix: list[Sequence[Any]] = [[distance(x - u, y - v) for u, v in points] for x, y in points]
    return to_witness(Rows(context, matrix))


def _parse(string: str, context: Context) -> tuple[dict[str, str], dict[str, Rows]]:
    fields: dict[str, str] = {}
    sections: dict[str, Rows] = {}
    section = Rows(context, [])
    for number, line in numbered_lines(string, context):
        if match := _KEYWORD_LINE.match(line):
            keyword, line = match.groups()
            if not keyword.endswith("_SECTION"):
                fields[keyword], section = line.strip(), Rows(context, [])
                continue
            section = sections[keyword] = Rows(context, [])
        if words := line.partition("#")[0].split():
            section.entries.append(words)
            section.lines.append(number)
    return fields, sections


def _numbers(rows: Rows) -> Iterator[Fraction]:
    for row, words in enumerate(rows.entries):
        yield from (Fraction(*rows.ratio(row, word)) for word in words)


def _matrix(weights: Rows, cities: int, shape: str) -> Rows:
    name = weights.context.name
    if shape not in _LISTED:
        raise Rejection(
            f"{name}: EDGE_WEIGHT_FORMAT is {shape[:40]!a}; known: {', '.join(_LISTED)}"
        )
    places = [(a, b) for a in range(cities) for b in range(cities) if _LISTED[shape](a, b)]
    if weights.size() != len(places):
        raise Rejection(f"{name}: found {weights.size()} edge weights, but wanted {len(places)}")
    given = dict(zip(places, _numbers(weights), strict=True))
    matrix: list[Sequence[Any]] = [
        [given.get((a, b), given.get((b, a), 0)) for b in range(cities)] for a in range(cities)
    ]
    return Rows(weights.context, matrix)


def _points(nodes: Rows, cities: int) -> list[list[Fraction]]:
    if nodes.size() != 3 * cities:
        raise Rejection(f"{nodes.context.name}: wanted {cities} lines of a number and x and y")
    numbers = list(_numbers(nodes))
    return [numbers[start + 1 : start + 3] for start in range(0, len(numbers), 3)]
