"""A text as the native tokenizer gives it. csrc/table/sheet.h explains each field."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tcsexam_fast import _native
from tcsexam_fast._native import Rejection, Text
from tcsexam_fast._verify.constructions.witness import Array

ROWS, KEY, WORDS = range(3)
SPELT, LETTERS, LABELLED, COMMAS, SQUARE, AFTER_GAP = (1 << bit for bit in range(6))
ROUNDED = 1 << 31


class Grammar(NamedTuple):
    spelling_depth: int = -1
    has_paulis: bool = False
    has_edge_lines: bool = False
    has_decimal_comma: bool = False
    lines_end_rows: bool = False


class Piece(NamedTuple):
    kind: int
    flags: int
    depth: int
    lowest: int
    line: int
    begin: int
    end: int
    first: int
    rows: int
    width: int


_PIECE = np.dtype([(name, np.uint32) for name in Piece._fields])


class Sheet:
    def __init__(self, text: Text, grammar: Grammar) -> None:
        self.text, self.grammar = text, grammar
        self.native = _native.Sheet(text, *grammar)
        self.content = memoryview(text)
        self.pieces = np.asarray(self.native.pieces).view(_PIECE)
        self.values = np.asarray(self.native.values)
        self.offsets = np.asarray(self.native.offsets) if self.values.dtype.kind == "f" else None

    def again(self, **changes: int) -> "Sheet":
        return Sheet(self.text, self.grammar._replace(**changes))  # type: ignore[arg-type]

    def between(self, start: int, stop: int) -> list[Piece]:
        return list(map(Piece._make, self.pieces[start:stop].tolist()))

    def spelling(self, piece: Piece, max_bytes: int = 1 << 16) -> str:
        end = min(piece.end, piece.begin + max_bytes)
        return str(self.content[piece.begin : end], "utf-8", "replace").strip()

    def entries(self, rows: Sequence[Piece], array: Array) -> Array:
        """The part of `values` or `offsets` that belongs to these pieces."""
        ends = [each.first + each.rows * each.width for each in rows]
        if all(end == each.first for end, each in zip(ends, rows[1:], strict=False)):
            return array[rows[0].first : ends[-1]]
        return np.concatenate([array[p.first : end] for p, end in zip(rows, ends, strict=True)])

    def line_at(self, offset: int) -> int:
        return 1 + int(np.count_nonzero(np.asarray(self.content[:offset]) == ord("\n")))

    def rejection(self, line: int | None, message: str) -> Rejection:
        place = "" if line is None else f", line {line}"
        return Rejection(f"{self.text.name}{place}: {message}")


def quoted(text: str) -> str:
    return ascii(text[:40])
