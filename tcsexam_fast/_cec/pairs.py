"""Reads the two circuits that a caller wants compared."""

from typing import Literal, get_args

from .. import _files
from .._errors import InputError
from .._files import Source
from .._native import Circuit, Rejection, Text, match_ports

PortMatch = Literal["position", "name"]


def require_match(match: str) -> None:
    if match not in get_args(PortMatch):
        raise InputError(f"match must be 'position' or 'name', not {match!r}")


def read_texts(a: Source, b: Source) -> tuple[Text, Text]:
    return _files.read(a, "first circuit"), _files.read(b, "second circuit")


def read_pair(a: Source, b: Source, match: PortMatch) -> tuple[Circuit, Circuit]:
    """Both circuits, the second with its ports in the order of the first. Raises InputError."""
    require_match(match)
    try:
        a_text, b_text = read_texts(a, b)
        first, second = Circuit.read(a_text), Circuit.read(b_text)
        return first, match_ports(first, a_text.name, second, b_text.name, match == "name")
    except Rejection as error:
        raise InputError(str(error)) from None
