"""Symmetric TSPLIB instances, with distances rounded as TSPLIB defines them, but exactly."""

import math
import re
from collections.abc import Callable
from fractions import Fraction

from tcsexam_fast._native import Rejection, Text, Undecided
from tcsexam_fast._verify.constructions.witness import Witness

from . import rationals
from .parts import number_in
from .sheet import quoted

LAYOUTS = ("metric", "rectilinear")
MAX_BYTES = 4 << 20

_SECTION = re.compile(rb"(?:EDGE_WEIGHT|NODE_COORD)_SECTION")
_PROBE_BYTES = 1 << 16
_KEYWORD_LINE = re.compile(r"\s*([A-Z][A-Z_]*[A-Z])\b\s*:?(.*)")
_KEYS = (
    "NAME",
    "COMMENT",
    "TYPE",
    "DIMENSION",
    "EDGE_WEIGHT_TYPE",
    "EDGE_WEIGHT_FORMAT",
    "NODE_COORD_TYPE",
    "DISPLAY_DATA_TYPE",
    "EOF",
)
_SECTIONS = ("EDGE_WEIGHT_SECTION", "NODE_COORD_SECTION", "DISPLAY_DATA_SECTION")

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


def is_tsplib(file: Text) -> bool:
    return bool(_SECTION.search(file.head(_PROBE_BYTES)))


def read(file: Text, layout: str) -> Witness:
    name = file.name
    if len(file) > MAX_BYTES:
        raise Undecided(f"{name}: larger than the limit of {MAX_BYTES} bytes for TSPLIB")
    fields, sections = _parse(file)
    kind, dimension = fields.get("EDGE_WEIGHT_TYPE", "EXPLICIT"), fields.get("DIMENSION", "")
    if not (dimension.isdecimal() and len(dimension) < 10 and int(dimension)):
        raise Rejection(f"{name}: DIMENSION must be the number of cities")
    cities = int(dimension)
    rationals.require_few_cities(cities, name)
    if fields.get("TYPE", "TSP").split()[:1] != ["TSP"]:
        raise Rejection(f"{name}: TYPE is {quoted(fields['TYPE'])}, but wanted TSP")
    known = ["MAN_2D"] if layout == "rectilinear" else ["EXPLICIT", *_DISTANCES]
    if kind not in known:
        raise Rejection(
            f"{name}: EDGE_WEIGHT_TYPE is {quoted(kind)}, but wanted {', '.join(known)}"
        )
    rows: rationals.Rows
    if kind == "EXPLICIT":
        weights = sections.get("EDGE_WEIGHT_SECTION", [])
        rows = _matrix(weights, cities, fields.get("EDGE_WEIGHT_FORMAT", ""), name)
    elif "EDGE_WEIGHT_SECTION" in sections:
        raise Rejection(f"{name}: found edge weights, but EDGE_WEIGHT_TYPE is not EXPLICIT")
    else:
        rows = points = _points(sections.get("NODE_COORD_SECTION", []), cities, name)
        if layout != "rectilinear":
            rationals.require_few_coordinates(points, name)
            rows = [[_DISTANCES[kind](x - u, y - v) for u, v in points] for x, y in points]
    witness = rationals.witness_of(rows, layout, name)
    witness.notes, witness.source = [f"read a TSPLIB instance of {cities} cities"], memoryview(file)
    return witness


def _parse(file: Text) -> tuple[dict[str, str], dict[str, list[Fraction]]]:
    fields: dict[str, str] = {}
    sections: dict[str, list[Fraction]] = {}
    section = None
    for number, line in enumerate(str(file, "utf-8", "replace").split("\n"), 1):
        place = f"{file.name}, line {number}"
        if match := _KEYWORD_LINE.match(line):
            keyword, line = match.groups()
            if keyword not in (*_KEYS, *_SECTIONS):
                raise Rejection(f"{place}: found {quoted(keyword)}, which no metric has")
            if keyword in (*fields, *sections) and keyword not in ("COMMENT", "EOF"):
                raise Rejection(f"{place}: found {keyword} a second time")
            if keyword in _KEYS:
                fields[keyword], section = line.strip(), None
                continue
            section = sections[keyword] = []
        for word in line.partition("#")[0].split() if not line.startswith("```") else ():
            if section is None or (entry := number_in(word)) is None:
                wanted = "a keyword" if section is None else "a finite number"
                raise Rejection(f"{place}: found {quoted(word)}, but wanted {wanted}")
            section.append(entry)
    return fields, sections


def _matrix(weights: list[Fraction], cities: int, shape: str, name: str) -> rationals.Rows:
    if shape not in _LISTED:
        raise Rejection(
            f"{name}: EDGE_WEIGHT_FORMAT is {quoted(shape)}; known: {', '.join(_LISTED)}"
        )
    places = [(a, b) for a in range(cities) for b in range(cities) if _LISTED[shape](a, b)]
    if len(weights) != len(places):
        raise Rejection(f"{name}: found {len(weights)} edge weights, but wanted {len(places)}")
    given = dict(zip(places, weights, strict=True))
    return [[given.get((a, b), given.get((b, a), 0)) for b in range(cities)] for a in range(cities)]


def _points(numbers: list[Fraction], cities: int, name: str) -> list[list[Fraction]]:
    labels = sorted(numbers[::3])
    if len(numbers) != 3 * cities or labels not in ([*range(cities)], [*range(1, cities + 1)]):
        raise Rejection(
            f"{name}: wanted {cities} lines, each with another city's number and x and y"
        )
    return [numbers[start + 1 : start + 3] for start in range(0, len(numbers), 3)]
