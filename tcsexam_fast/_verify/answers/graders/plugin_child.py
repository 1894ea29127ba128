"""The half of `plugin.py` that runs in a worker, beside the user's grader.

Each function gets the grader's module first, and returns only built-in types.
"""

import numbers
from types import ModuleType

_instances: dict[int, object] = {}


def is_complete(grader: ModuleType) -> bool:
    return hasattr(grader, "load") and hasattr(grader, "check")


def load(grader: ModuleType, key: int, files: list[bytes], released: list[int]) -> str | None:
    """Keep the instance under `key`, or return why it is rejected."""
    for each in released:
        del _instances[each]
    try:
        _instances[key] = grader.load(*files)
    except ValueError as error:
        return str(error)
    return None


def check(
    grader: ModuleType, key: int, files: list[bytes], params: dict[str, str]
) -> tuple[str, int | float | str]:
    try:
        value = grader.check(_instances[key], *files, **params)
    except ValueError as error:
        return "rejected", str(error)
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        return "no number", f"{value!r:.200}"
    return "value", int(value) if isinstance(value, numbers.Integral) else float(value)
