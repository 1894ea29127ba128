"""Lists and dictionaries as text, so that one reader serves both. Every number is spelt exactly."""

import json
from collections.abc import Mapping
from decimal import Decimal

import numpy as np

from tcsexam_fast._verify.constructions import exact

_LISTS = (list, tuple, set, frozenset)


def spelt(data: object) -> str:
    """Each inner list has a line of its own, to which messages can point."""
    if isinstance(data, np.ndarray | np.generic) and not isinstance(data, np.longdouble):
        data = data.tolist()
    if isinstance(data, Mapping):
        pairs = (f"{json.dumps(str(key))}: {spelt(value)}" for key, value in data.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(data, _LISTS):
        if set(map(type, data)) == {int}:
            return "[" + ", ".join(map(exact.digits, data)) + "]\n"
        return "[" + ", ".join(map(spelt, data)) + "]\n"
    if isinstance(data, str):
        return json.dumps(data, ensure_ascii=False)
    try:
        top, bottom = exact.ratio(data)
    except ValueError:
        return json.dumps(repr(data)[:40])
    if isinstance(data, float | Decimal) and abs(Decimal(data).adjusted()) < 30:
        return f"{Decimal(data):f}"
    return exact.digits(top) + f"/{exact.digits(bottom)}" * (bottom != 1)
