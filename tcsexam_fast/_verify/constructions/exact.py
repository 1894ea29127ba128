"""Exact numbers: from text, from floats, and back to text."""

import math
import numbers
import re
from collections.abc import Iterable, Sequence
from decimal import Context, Decimal
from fractions import Fraction
from operator import mul
from typing import Any, TypeAlias

from tcsexam_fast._native import Undecided

from .witness import Array, Witness

Ratio: TypeAlias = tuple[int, int]
"""A numerator and a positive denominator, not always in lowest terms."""

DECIMALS = 30
"""Of a value that is a square root."""
MAX_DIGITS = 4000
MAX_EXPONENT = 400

_UNIT = 10**DECIMALS
_DECIMAL = re.compile(r"([-+]?)(?=\.?\d)(\d*+)\.?(\d*+)(?:[eEdD]([-+]?\d+))?")
_FRACTION = re.compile(r"([-+]?\d+)/(\d+)")
_SHOWN = Context(prec=6)
_LARGEST_SHOWN_WHOLE = 10**40


def ratio(number: Any) -> Ratio:
    """The exact value of a number or of its spelling. ValueError if it is none, or not finite."""
    if isinstance(number, str):
        return _parse(number.strip())
    if isinstance(number, Decimal):
        return _parse(str(number))
    if isinstance(number, numbers.Rational):
        return int(number.numerator), int(number.denominator)
    try:
        numerator, denominator = number.as_integer_ratio()
    except (AttributeError, OverflowError):
        if getattr(number, "dtype", None) is not None and number.dtype.kind == "b":
            return int(number), 1
        raise ValueError(number) from None
    return numerator, denominator


def _parse(token: str) -> Ratio:
    if len(token) > MAX_DIGITS and (_DECIMAL.fullmatch(token) or _FRACTION.fullmatch(token)):
        raise Undecided(f"a number has more digits than the limit of {MAX_DIGITS}")
    if match := _DECIMAL.fullmatch(token):
        sign, whole, decimals, exponent = match.groups()
        if abs(int(exponent or 0)) > MAX_EXPONENT:
            raise Undecided(f"an exponent is beyond the limit of {MAX_EXPONENT}")
        power = int(exponent or 0) - len(decimals)
        digits = int(sign + whole + decimals)
        return (digits * 10**power, 1) if power >= 0 else (digits, 10**-power)
    if (match := _FRACTION.fullmatch(token)) and int(match[2]) != 0:
        return int(match[1]), int(match[2])
    raise ValueError(token)


def holds_integers(witness: Witness | Array | bytes) -> bool:
    if isinstance(witness, Witness):
        return witness.rows is None and holds_integers(witness.table)
    return isinstance(witness, bytes) or witness.dtype.kind != "f"


def integer_rows(witness: Witness | Array) -> tuple[list[list[int]], int]:
    """The entries times a common denominator, and that denominator."""
    if isinstance(witness, Witness):
        if witness.rows is not None:
            return witness.rows, witness.denominator
        witness = witness.table
    return _scaled(witness.tolist())


def integer_rows_at(witness: Witness | Array, groups: Iterable[Iterable[int]]) -> tuple[Any, int]:
    """Like `integer_rows`, but only the rows in `groups` can be looked up."""
    if isinstance(witness, Witness):
        return integer_rows(witness)
    indices = list({index for group in groups for index in group})
    rows, denominator = _scaled([witness[index].tolist() for index in indices])
    return dict(zip(indices, rows, strict=True)), denominator


def _scaled(rows: list[list[float]]) -> tuple[list[list[int]], int]:
    ratios = [[entry.as_integer_ratio() for entry in row] for row in rows]
    common = max([bottom for row in ratios for _, bottom in row], default=1)
    return [[top * (common // bottom) for top, bottom in row] for row in ratios], common


def inner_product(one: Sequence[int], other: Sequence[int]) -> int:
    total: int = sum(map(mul, one, other))
    return total


def squared_distance(one: Sequence[int], other: Sequence[int]) -> int:
    total = 0
    for mine, theirs in zip(one, other, strict=False):
        total += (mine - theirs) ** 2
    return total


def root_below(top: int, bottom: int) -> Fraction:
    """The square root of a fraction, rounded down."""
    return Fraction(math.isqrt(top * _UNIT**2 // bottom), _UNIT)


def root_above(top: int, bottom: int) -> Fraction:
    """The square root of a fraction's magnitude, with the fraction's sign, rounded up."""
    if top <= 0:
        return -root_below(-top, bottom)
    return Fraction(math.isqrt((top * _UNIT**2 - 1) // bottom) + 1, _UNIT)


def shown(top: int, bottom: int) -> str:
    """A number for a message: in full if it is whole, and else to a few digits."""
    if top % bottom == 0 and abs(top // bottom) < _LARGEST_SHOWN_WHOLE:
        return str(top // bottom)
    return f"{_SHOWN.divide(Decimal(top), Decimal(bottom)).normalize(_SHOWN):g}"


def shown_root_gap(length: int, squared: int, bottom: int) -> str:
    """(length - sqrt(squared)) / bottom, without cancellation."""
    scale = 1 << 64
    roots = length * scale + math.isqrt(squared * scale * scale)
    return shown((length * length - squared) * scale, roots * bottom)


def spelt(value: Fraction, *, as_decimal: bool) -> str:
    """In full: as a decimal if that is wanted and ends, and else as p/q."""
    top, bottom = value.as_integer_ratio()
    places = DECIMALS if _UNIT % bottom == 0 else bottom.bit_length()
    scaled, remainder = divmod(abs(top) * 10**places, bottom)
    if remainder or not as_decimal:
        return "/".join(_digits(part) for part in ((top, bottom) if bottom > 1 else (top,)))
    digits = _digits(scaled).zfill(places + 1)
    text = f"{digits[:-places]}.{digits[-places:]}".rstrip("0").rstrip(".")
    return "-" + text if top < 0 else text


def _digits(number: int) -> str:
    """Python refuses to print very long integers, but not as decimals."""
    return str(number) if number.bit_length() < MAX_DIGITS else str(Decimal(number))
