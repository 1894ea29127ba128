"""The slow way to a witness, for numbers that are computed or that doubles cannot come near."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from tcsexam_fast._native import Undecided
from tcsexam_fast._verify.constructions.witness import Witness

WIDE_LAYOUTS = ("vectors", "metric", "rectilinear")
"""Their graders compute in 128 bits where they can."""

_MAX_BITS = 1 << 28
_MAX_ENTRIES = 1 << 21
_MAX_DENOMINATOR_BITS = 1 << 17
_MAX_CITIES = 256
_MAX_COORDINATE_WORDS = 2048
_WIDE_BYTES = 16
_LARGEST_DOUBLE = 1e300
_LEAST_DOUBLE = 5e-324

Rows = Sequence[Sequence[Fraction | int]]


def witness_of(rows: Rows, layout: str, name: str) -> Witness:
    count, denominator = sum(map(len, rows)), 1
    for bottom in {entry.denominator for row in rows for entry in row}:
        denominator = math.lcm(denominator, bottom)
        if denominator.bit_length() > _MAX_DENOMINATOR_BITS:
            raise Undecided(
                f"{name}: the numbers' common denominator passes the limit of "
                f"{_MAX_DENOMINATOR_BITS} bits"
            )
        if denominator.bit_length() * count > _MAX_BITS:
            raise Undecided(
                f"{name}: over one denominator, the numbers pass the limit of {_MAX_BITS} bits in "
                "all"
            )
    scaled = [[e.numerator * (denominator // e.denominator) for e in row] for row in rows]
    flat = [entry for row in scaled for entry in row]
    largest = max(map(abs, flat), default=0)
    if denominator == 1 and largest < 2**63:
        return Witness(np.array(scaled, np.int64))

    # Only circles have a scale of their own. Other tables are brought within the range of doubles.
    unit = denominator if layout == "circles" else largest
    units = [max(map(abs, row)) or 1 if layout == "directions" else unit for row in scaled]
    table = [[nearest(e, unit) for e in row] for row, unit in zip(scaled, units, strict=True)]
    witness = Witness(np.array(table), bits=largest.bit_length())
    witness.exact_row = lambda row: [(entry, denominator) for entry in scaled[row]]
    if layout in WIDE_LAYOUTS:
        factor = math.gcd(*flat)
        if (largest // factor).bit_length() < 8 * _WIDE_BYTES:
            parts = ((e // factor).to_bytes(_WIDE_BYTES, "little", signed=True) for e in flat)
            witness.wide = b"".join(parts)
    return witness


def nearest(top: int, bottom: int) -> float:
    """Nothing but 0 becomes 0. A number so huge that it is cut leaves every pair in doubt."""
    sign = (top > 0) - (top < 0)
    try:
        return top / bottom or sign * _LEAST_DOUBLE
    except OverflowError:
        return sign * _LARGEST_DOUBLE


def require_few(count: int, name: str) -> None:
    if count > _MAX_ENTRIES:
        raise Undecided(f"{name}: more than the limit of {_MAX_ENTRIES} rationals")


def require_few_cities(count: int, name: str) -> None:
    if count > _MAX_CITIES:
        raise Undecided(f"{name}: more cities than the limit of {_MAX_CITIES}")


def require_few_coordinates(points: Sequence[Sequence[Fraction]], name: str) -> None:
    """The work for all distances grows with the square of this count."""
    words = sum(
        1 + max(map(int.bit_length, each.as_integer_ratio())) // 64
        for point in points
        for each in point
    )
    if words > _MAX_COORDINATE_WORDS:
        raise Undecided(
            f"{name}: more coordinates than the limit of {_MAX_COORDINATE_WORDS}, "
            "where each counts once for every 64 bits"
        )
