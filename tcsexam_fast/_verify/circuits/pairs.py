"""Reads the two circuits that a caller wants compared."""

from typing import Literal, get_args

from tcsexam_fast import _native
from tcsexam_fast._base import files
from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import Source
from tcsexam_fast._native import AlignedPair, Rejection, Text

PortMatch = Literal["auto", "position", "name"]
"""With `auto`, ports match by name if both circuits name the same ones, and else by position."""


def read_texts(a: Source, b: Source) -> tuple[Text, Text]:
    try:
        return files.read(a, "first circuit"), files.read(b, "second circuit")
    except Rejection as error:
        raise InputError(str(error)) from None


def align(texts: tuple[Text, Text], match: PortMatch) -> AlignedPair:
    """Both circuits, the second with its ports in the order of the first. Raises InputError."""
    if match not in get_args(PortMatch):
        raise InputError(f"match must be 'auto', 'position' or 'name', not {match!r}")
    try:
        return _native.read_pair(*texts, match)
    except Rejection as error:
        raise InputError(str(error)) from None


def read_pair(a: Source, b: Source, match: PortMatch) -> AlignedPair:
    return align(read_texts(a, b), match)
