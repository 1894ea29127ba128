"""Reads the two circuits that a caller wants compared."""

from typing import Literal, get_args

from tcsexam_fast import _native
from tcsexam_fast._base import files
from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import Source
from tcsexam_fast._native import Circuit, Rejection

PortMatch = Literal["position", "name"]


def read_pair(a: Source, b: Source, match: PortMatch) -> tuple[Circuit, Circuit]:
    """Both circuits, the second with its ports in the order of the first. Raises InputError."""
    if match not in get_args(PortMatch):
        raise InputError(f"match must be 'position' or 'name', not {match!r}")
    try:
        texts = files.read(a, "first circuit"), files.read(b, "second circuit")
        return _native.read_pair(*texts, match == "name")
    except Rejection as error:
        raise InputError(str(error)) from None
