"""The faults that are not a submission's. A submission's faults are verdicts, never exceptions."""

import math

from .places import PACKAGE


class InputError(ValueError):
    """The caller's input is wrong: an unknown task, a missing file, a flag out of range."""


class JudgeError(RuntimeError):
    """A fault of the judge, the host or the task's data, so that no score can be given."""


def require_positive(name: str, value: float | None) -> None:
    """Refuse an option that was given and is not a finite number above zero."""
    if value is not None and not 0 < value < math.inf:
        raise InputError(f"{name} must be a positive number, not {value}")


def missing_extra(need: str, extra: str) -> str:
    """The message for a package that is not installed.

    Without `-e`, pip would put a copy in the place of a clone that is installed as it lies.
    """
    is_clone = (PACKAGE.parent / "setup.py").exists()
    keep = ", with -e to keep the install editable" if is_clone else ""
    return f'{need}: in the clone, run pip install ".[{extra}]"{keep}'
