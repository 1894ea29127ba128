"""Makes a table of rows of numbers, without rounding any."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from tcsexam_fast._native import Rejection, Undecided
from tcsexam_fast._verify.constructions import exact
from tcsexam_fast._verify.constructions.exact import Ratio
from tcsexam_fast._verify.constructions.witness import Witness

GRAPH_LAYOUTS = ("graph", "metric")
METRIC_LAYOUTS = ("metric", "rectilinear")
REAL_LAYOUTS = ("vectors", "directions", "circles", *METRIC_LAYOUTS)
DIGIT_LAYOUTS = ("graph", "words", "digits", "squares", "colouring", "paulis")
"""Those in which a row may be one word, with a letter for each entry."""

MAX_ROWS = 1 << 22
"""Of text or JSON, where each takes some hundred bytes however short it is."""

_PAULI_CODES = {
    letter: code for code, letters in enumerate(("I_", "X", "Z", "Y")) for letter in letters
}
_MAX_EXACT_BITS = 1 << 28
_MAX_EXACT_ENTRIES = 1 << 21
_MAX_DENOMINATOR_BITS = 1 << 17
_MAX_COORDINATE_WORDS = 2048
_WIDE_BYTES = 16
_LARGEST_DOUBLE = 1e300
_LEAST_DOUBLE = 5e-324


@dataclass(frozen=True, slots=True)
class Context:
    name: str
    layout: str
    params: Mapping[str, Any]


@dataclass(slots=True)
class Rows:
    """Numbers or their spellings. `lines` gives each row's line, if it came from one."""

    context: Context
    entries: list[Sequence[Any]]
    lines: list[int] = field(default_factory=list)

    def rejection(self, row: int, message: str) -> Rejection:
        place = f"line {self.lines[row]}" if self.lines else f"row {row}"
        return Rejection(f"{self.context.name}, {place}: {message}")

    def size(self) -> int:
        return sum(map(len, self.entries))

    def drop_first(self) -> Sequence[Any]:
        del self.lines[:1]
        return self.entries.pop(0)

    def ratio(self, row: int, entry: Any) -> Ratio:
        try:
            return exact.ratio(entry)
        except ValueError:
            raise self.rejection(
                row, f"found {_quoted(entry)}, but wanted a finite number"
            ) from None

    def whole(self, row: int, entry: Any) -> int:
        top, bottom = self.ratio(row, entry)
        if top % bottom or abs(top // bottom) >= 2**63:
            raise self.rejection(row, f"found {_quoted(entry)}, but wanted a small whole number")
        return top // bottom


def to_witness(rows: Rows, *, order: int = 0, radius: Fraction | None = None) -> Witness:
    if not rows.entries:
        return Witness(np.zeros((0, 2), np.int64), order)
    are_words = rows.context.layout in DIGIT_LAYOUTS and set(map(len, rows.entries)) == {1}
    if are_words and (spelt := _from_words(rows, order)) is not None:
        return spelt
    _require_equal_lengths(rows)
    if radius is None and (table := _plain_integers(rows.entries)) is not None:
        return Witness(table, order)
    if rows.context.layout in REAL_LAYOUTS:
        return _exact_witness(rows, order, radius)
    wholes = [
        [rows.whole(row, each) for each in entries] for row, entries in enumerate(rows.entries)
    ]
    return Witness(np.array(wholes, np.int64), order)


def _quoted(entry: Any) -> str:
    return ascii(entry[:40]) if isinstance(entry, str) else f"{entry!r:.40}"


def _require_equal_lengths(rows: Rows) -> None:
    width = len(rows.entries[0])
    for row, entries in enumerate(rows.entries):
        if len(entries) != width:
            raise rows.rejection(
                row, f"found {len(entries)} entries, but the first row has {width}"
            )


def _plain_integers(entries: list[Sequence[Any]]) -> np.ndarray[Any, Any] | None:
    """The quick way, for rows of nothing but small integers or their spellings."""
    flat = [entry for row in entries for entry in row]
    if not set(map(type, flat)) <= {int, str, bool}:
        return None
    try:
        return np.array(list(map(int, flat)), np.int64).reshape(len(entries), len(entries[0]))
    except (ValueError, OverflowError):
        return None


def _from_words(rows: Rows, order: int) -> Witness | None:
    """Rows such as 0110 or XZZX. None where each word is one number instead."""
    words = [row[0] for row in rows.entries]
    layout = rows.context.layout
    if not all(isinstance(word, str) for word in words):
        return None
    length = rows.context.params.get("length") if layout == "words" else None
    if length and "".join(words).strip("01") and set(map(len, words)) != {length}:
        return None
    letters = layout == "paulis" and not words[0].isdigit()
    if letters:
        words = [word.lstrip("+-").upper() for word in words]
    codes = _PAULI_CODES if letters else {str(digit): digit for digit in range(10)}
    for row, word in enumerate(words):
        if strange := word.strip("".join(codes)):
            wanted = "I, X, Y or Z" if letters else "a digit"
            raise rows.rejection(row, f"found {_quoted(strange[0])}, but wanted {wanted}")
    _require_equal_lengths(Rows(rows.context, list(words), rows.lines))
    flat = "".join(words).translate({ord(letter): code for letter, code in codes.items()})
    table = np.frombuffer(flat.encode(), np.uint8).reshape(len(words), len(words[0]))
    return Witness(table, table.shape[1] if letters else order)


def _exact_witness(rows: Rows, order: int, radius: Fraction | None) -> Witness:
    require_few_rationals(rows)
    count = len(rows.entries) * len(rows.entries[0])
    ratios = [
        [rows.ratio(row, each) for each in entries] for row, entries in enumerate(rows.entries)
    ]
    denominator = 1
    for bottom in {bottom for row in ratios for _, bottom in row}:
        denominator = math.lcm(denominator, bottom)
        if denominator.bit_length() > _MAX_DENOMINATOR_BITS:
            raise Undecided(
                f"{rows.context.name}: the numbers' common denominator passes the limit of "
                f"{_MAX_DENOMINATOR_BITS} bits"
            )
        if denominator.bit_length() * count > _MAX_EXACT_BITS:
            raise Undecided(
                f"{rows.context.name}: over one denominator, the numbers pass the limit of "
                f"{_MAX_EXACT_BITS} bits in all"
            )
    scaled = [[top * (denominator // bottom) for top, bottom in row] for row in ratios]
    flat = [entry for row in scaled for entry in row]
    largest = max(map(abs, flat), default=0)
    if radius is None and largest < 2**63 * denominator and not any(e % denominator for e in flat):
        return Witness(
            np.array([[e // denominator for e in row] for row in scaled], np.int64), order
        )

    # Only circles have a scale of their own. Other tables are brought within the range of doubles.
    layout = rows.context.layout
    unit = denominator if layout == "circles" else largest
    units = [max(map(abs, row)) or 1 if layout == "directions" else unit for row in scaled]
    table = [[_nearest(e, unit) for e in row] for row, unit in zip(scaled, units, strict=True)]
    witness = Witness(np.array(table), order, scaled, denominator, largest.bit_length())
    if radius is not None:
        witness.radius, witness.rounded_radius = radius, _nearest(*radius.as_integer_ratio())
    if layout in ("vectors", *METRIC_LAYOUTS):
        factor = math.gcd(*flat)
        if (largest // factor).bit_length() < 8 * _WIDE_BYTES:
            parts = ((e // factor).to_bytes(_WIDE_BYTES, "little", signed=True) for e in flat)
            witness.wide = b"".join(parts)
    return witness


def _nearest(top: int, bottom: int) -> float:
    """Nothing but 0 becomes 0. A number so huge that it is cut leaves every pair in doubt."""
    sign = (top > 0) - (top < 0)
    try:
        return top / bottom or sign * _LEAST_DOUBLE
    except OverflowError:
        return sign * _LARGEST_DOUBLE


def stated_radius(rows: Rows, entry: Any) -> Fraction:
    try:
        radius = Fraction(*exact.ratio(entry))
    except ValueError:
        radius = Fraction(0)
    if radius <= 0:
        raise Rejection(
            f"{rows.context.name}: the radius is {_quoted(entry)}, but must be positive"
        )
    return radius


def rectilinear_distances(rows: Rows) -> Rows:
    require_few_cities(len(rows.entries), rows.context)
    require_few_rationals(rows)
    points = [
        [Fraction(*rows.ratio(row, e)) for e in each] for row, each in enumerate(rows.entries)
    ]
    _require_equal_lengths(rows)
    require_few_coordinates(points, rows.context)
    distances: list[Sequence[Any]] = [
        [sum(abs(a - b) for a, b in zip(one, other, strict=True)) for other in points]
        for one in points
    ]
    return Rows(rows.context, distances)


def numbered_lines(string: str, context: Context) -> Iterator[tuple[int, str]]:
    require_few_rows(string.count("\n"), context)
    return enumerate(string.split("\n"), 1)


def require_few_rows(count: int, context: Context) -> None:
    if count > MAX_ROWS:
        raise Undecided(f"{context.name}: more lines, rows or lists than the limit of {MAX_ROWS}")


def require_few_rationals(rows: Rows) -> None:
    if rows.size() > _MAX_EXACT_ENTRIES:
        raise Undecided(
            f"{rows.context.name}: more than the limit of {_MAX_EXACT_ENTRIES} rationals"
        )


def require_few_cities(count: int, context: Context) -> None:
    most = 256
    if count > most:
        raise Undecided(f"{context.name}: more cities than the limit of {most}")


def require_few_coordinates(points: list[list[Fraction]], context: Context) -> None:
    """The work for all distances grows with the square of this count."""
    words = sum(
        1 + max(map(int.bit_length, each.as_integer_ratio())) // 64
        for point in points
        for each in point
    )
    if words > _MAX_COORDINATE_WORDS:
        raise Undecided(
            f"{context.name}: more coordinates than the limit of {_MAX_COORDINATE_WORDS}, "
            "where each counts once for every 64 bits"
        )
