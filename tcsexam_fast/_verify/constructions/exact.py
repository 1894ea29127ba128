"""Exact numbers: from text, from floats, and back to text."""

import numbers
import re
from decimal import Decimal
from fractions import Fraction
from typing import Any

from tcsexam_fast._native import Undecided

from .witness import Ratio

DECIMALS = 30
"""Of a value that is a square root."""
MAX_DIGITS = 4000
MAX_EXPONENT = 400

_UNIT = 10**DECIMALS
_DECIMAL = re.compile(r"([-+]?)(?=\.?\d)(\d*+)\.?(\d*+)(?:(?:[eEdD]|\*\^)([-+]?\d+))?")
_FRACTION = re.compile(r"([-+]?\d+)/(\d+)")


def ratio(number: Any) -> Ratio:
    """The exact value of a number or of its spelling. ValueError if it is none, or not finite."""
    if isinstance(number, str):
        return _parse(number.strip().replace("\N{MINUS SIGN}", "-"))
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
        top = int(sign + whole + decimals)
        return (top * 10**power, 1) if power >= 0 else (top, 10**-power)
    if (match := _FRACTION.fullmatch(token)) and int(match[2]) != 0:
        return int(match[1]), int(match[2])
    raise ValueError(token)


def spelt(value: Fraction, *, as_decimal: bool) -> str:
    """In full: as a decimal if that is wanted and ends, and else as p/q."""
    top, bottom = value.as_integer_ratio()
    places = DECIMALS if _UNIT % bottom == 0 else bottom.bit_length()
    scaled, remainder = divmod(abs(top) * 10**places, bottom)
    if remainder or not as_decimal:
        return "/".join(digits(part) for part in ((top, bottom) if bottom > 1 else (top,)))
    padded = digits(scaled).zfill(places + 1)
    text = f"{padded[:-places]}.{padded[-places:]}".rstrip("0").rstrip(".")
    return "-" + text if top < 0 else text


def digits(number: int) -> str:
    """Python refuses to print very long integers, but not as decimals."""
    return str(number) if number.bit_length() < MAX_DIGITS else str(Decimal(number))
