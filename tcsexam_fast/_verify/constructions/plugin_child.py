"""The half of `plugin.py` that runs in a worker, beside the user's family.

Each function gets the family's module first, and returns only built-in types.
"""

import inspect
import math
import numbers
from fractions import Fraction
from types import ModuleType


def misfit(family: ModuleType, params: dict[str, object]) -> str | None:
    """Why `check` cannot be called with these parameters. Raises if there is no such function."""
    try:
        inspect.signature(family.check).bind(b"", **params)
    except TypeError as error:
        return str(error)
    return None


def check(family: ModuleType, witness: bytes, params: dict[str, object]) -> tuple[str, object]:
    try:
        value = family.check(witness, **params)
    except ValueError as error:
        return "rejected", str(error)
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        return "no number", f"{value!r:.200}"
    if isinstance(value, numbers.Integral):
        return "value", int(value)
    if isinstance(value, Fraction):
        return "value", value
    if not math.isfinite(value):
        return "rejected", f"the value is {value}"
    return "value", Fraction(float(value))


def confirms(
    family: ModuleType, witness: bytes, value: object, params: dict[str, object]
) -> bool | None:
    """None if it has no second checker."""
    return bool(family.confirms(witness, value, **params)) if hasattr(family, "confirms") else None
