"""Printing and exit statuses that all commands share."""

import dataclasses
import enum
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from tcsexam_fast._base import json
from tcsexam_fast._base.printable import printable as printable


class Exit(enum.IntEnum):
    ACCEPTED = 0
    REJECTED = 1
    BAD_INPUT = 2
    NO_VERDICT = 3


def json_fields(result: Any) -> dict[str, Any]:
    """The fields of a result class, one level deep."""
    return {field.name: getattr(result, field.name) for field in dataclasses.fields(result)}


def print_json(result: object) -> None:
    print(json.line(result), flush=True)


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
