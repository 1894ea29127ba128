"""Printing and exit statuses that all commands share."""

import dataclasses
import enum
import functools
import json
import os
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from tcsexam_fast._base.printable import printable as printable


class Exit(enum.IntEnum):
    ACCEPTED = 0
    REJECTED = 1
    BAD_INPUT = 2
    NO_VERDICT = 3


def json_fields(result: Any) -> dict[str, Any]:
    """The fields of a result class, one level deep."""
    kind: type = type(result)
    return {name: getattr(result, name) for name in _field_names(kind)}


@functools.cache
def _field_names(kind: Any) -> tuple[str, ...]:
    return tuple(field.name for field in dataclasses.fields(kind))


def json_line(result: object) -> str:
    """One line of JSON, for a result class or plain data."""
    return _ENCODER.encode(result) + "\n"


def print_json(result: object) -> None:
    print(end=json_line(result), flush=True)


def print_long_json(result: object) -> None:
    """Like `print_json`, but slower, and without holding the text of thousands of records."""
    json.dump(result, sys.stdout, default=_plain, allow_nan=False)
    print()


def print_error(message: object, status: int) -> int:
    print(f"error: {printable(message)}", file=sys.stderr)
    return status


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], align: str) -> None:
    """`align` has `<` or `>` for each column."""
    lines = [header, *([printable(cell).replace("\n", " ") for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = zip(line, align, widths, strict=True)
        print("  ".join(f"{cell:{side}{width}}" for cell, side, width in cells).rstrip())


def _plain(value: object) -> object:
    return os.fspath(value) if isinstance(value, os.PathLike) else json_fields(value)


_ENCODER = json.JSONEncoder(default=_plain, allow_nan=False, check_circular=False)
