"""Finds the objects of a text, and reads each by its family's layout."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from tcsexam_fast._native import Text
from tcsexam_fast._verify.constructions.witness import Array, Witness

from .graphs import is_labelled
from .grid import Grid
from .layouts import LAYOUTS
from .parts import MAX_PIECES, Part
from .sheet import AFTER_GAP, KEY, ROWS, SPELT, Sheet
from .symbols import colouring_of

_VALUE_KEYS = (
    "value",
    "size",
    "count",
    "L",
    "cost",
    "length",
    "distance",
    "cosine",
    "gap",
    "ratio",
)
_COUNT_KEYS = ("n", "m")
_EMPTY_OBJECT = re.compile(rb"\A\s*\[\s*\]|^p ", re.MULTILINE)
_PROBE_BYTES = 4096
_DECIMAL_COMMA = re.compile(rb"\b0,\d|\d,(?:\d{1,2}|\d{4,})\b")


class TextObjects:
    """Making one reads the numbers. Each object is made of them when it is asked for."""

    def __init__(self, text: Text, layout: str, params: Mapping[str, Any]) -> None:
        self._name, self._layout, self._params = layout, LAYOUTS[layout], params
        self._sheet = self._read_sheet(text)
        self._starts = self._find_starts()
        self._lines: tuple[Array, Part] | None = None
        """For colourings that come one to a row: where each piece's rows end."""
        if layout == "colouring" and len(self._starts) == 2:
            self._find_colourings()

    def __len__(self) -> int:
        return int(self._lines[0][-1]) if self._lines else len(self._starts) - 1

    def read(self, index: int) -> Witness:
        sheet, layout = self._sheet, self._layout
        if self._lines:
            return self._colouring(index, *self._lines)
        start, stop = int(self._starts[index]), int(self._starts[index + 1])
        part = self._part(start, stop)
        if not (part.rows or part.key or _EMPTY_OBJECT.search(sheet.text.head(_PROBE_BYTES))):
            part.require_only_rows()
            raise sheet.rejection(None, "found no object")
        witness = layout.read(part, self._params)
        counts = (*_COUNT_KEYS, *layout.table_keys)
        stated = part.stated((*_VALUE_KEYS, *counts))
        count = witness.table.size if layout.rank == 1 else len(witness.table)
        witness.stated = {
            key: each for key, each in stated.items() if key not in counts or each != count
        }
        witness.notes += part.notes
        begin = int(sheet.pieces["end"][start - 1]) if start else 0
        end = int(sheet.pieces["end"][stop - 1]) if stop < len(sheet.pieces) else None
        witness.source = sheet.content[begin:end]
        return witness

    def _part(self, start: int, stop: int) -> Part:
        return Part(self._sheet, start, stop, self._layout.table_keys, self._layout.other_keys)

    def _read_sheet(self, text: Text) -> Sheet:
        """The first reading shows where another rule of the grammar applies."""
        sheet = Sheet(text, self._layout.grammar)
        rows = sheet.pieces[sheet.pieces["kind"] == ROWS]
        if not len(rows):
            return sheet
        dimension = self._params.get("dimension")
        if (
            self._layout.is_real
            and sheet.native.mixes_separators
            and rows["width"][-1] != dimension
        ):
            if not _DECIMAL_COMMA.search(sheet.content):
                raise sheet.rejection(
                    None,
                    "its commas may be decimal points, or group thousands; write numbers such as "
                    "1.5 and 1500",
                )
            return sheet.again(has_decimal_comma=True)
        if self._name == "words" and self._has_packed_words(sheet, rows):
            return sheet.again(spelling_depth=-1)
        widest = rows[rows["width"].argmax()]
        # One pair of brackets around all rows, as in MATLAB.
        if (
            self._layout.rank > 1
            and widest["depth"] == 1 == widest["rows"]
            and np.count_nonzero(rows["depth"]) == 1
        ):
            inside = bytes(sheet.content[widest["begin"] : widest["end"]])
            if b";" in inside or (b"\n" in inside and self._name not in ("words", "network")):
                return sheet.again(lines_end_rows=True)
        return sheet

    def _has_packed_words(self, sheet: Sheet, rows: Array) -> bool:
        """Whether runs of digits are integers, whose bits are the word."""
        length, spelt = self._params.get("length"), rows[rows["flags"] & SPELT != 0]
        if not length or not len(spelt) or (spelt["width"] == length).all():
            return False
        is_counted = len(rows) > 1 and rows["rows"][0] == 1 and (rows["width"][1:] == length).all()
        return not is_counted and bool(sheet.values[rows["first"][0] :].max() > 1)

    def _find_starts(self) -> Array:
        """The first piece of each object, and then the number of pieces."""
        pieces = self._sheet.pieces
        starts: Any = []
        if len(pieces) > 1:
            kind, depth, lowest = pieces["kind"], pieces["depth"], pieces["lowest"]
            keys, rows = (kind == KEY) & (depth > 0), kind == ROWS
            rank = self._layout.rank + (self._name == "network")
            if keys.any():
                is_outermost = keys & (depth == depth[keys].min()) & (lowest < depth)
                starts = [] if (rows & (depth == 0)).any() else np.flatnonzero(is_outermost)
            elif (kind == KEY).any() and depth.any():
                pass
            elif rows.any() and rank > 1 and (deepest := int(depth[rows].max())) >= rank:
                starts = np.flatnonzero((depth > 0) & (lowest <= deepest - rank))
            elif self._layout.takes_graphs and not depth.any() and len(pieces) <= MAX_PIECES:
                starts = self._graph_starts()
        return np.concatenate([[0], starts[1:], [len(pieces)]]).astype(np.int64)

    def _graph_starts(self) -> list[int]:
        """A further graph follows a blank line or a title, once the one before is complete."""
        starts, after_rows, num_rows, first = [0], 0, 0, None
        for at, piece in enumerate(self._sheet.between(0, MAX_PIECES)):
            if piece.kind != ROWS:
                continue
            is_apart = piece.flags & AFTER_GAP or at > after_rows
            if first and is_apart:
                if is_labelled(first):
                    is_complete = self._sheet.values[piece.first] == self._sheet.values[first.first]
                else:
                    is_complete = num_rows == first.width > 2
                if is_complete:
                    starts.append(after_rows)
                    first = None
            if first is None or (
                num_rows == 1 and piece.width != first.width and not is_labelled(first)
            ):
                first, num_rows = piece, 0
            num_rows, after_rows = num_rows + piece.rows, at + 1
        return starts

    def _find_colourings(self) -> None:
        """One to a row, unless the rows hold one colour each or make up the required length."""
        part = self._part(0, len(self._sheet.pieces))
        part.require_only_rows()
        rows, length = part.rows, self._params.get("length")
        ends = np.cumsum([piece.rows for piece in rows])
        total = sum(piece.rows * piece.width for piece in rows)
        if not rows or ends[-1] == 1 or total in (length, ends[-1]):
            return
        last = rows[-1]
        if (
            last.width == 2
            and last.rows > self._params.get("colours", 2)
            and Grid.of(self._sheet, [last]).counts_rows()
        ):
            return
        is_wrapped = (
            len(rows) == 2 and rows[0].rows > 1 and last.rows == 1 and last.width < rows[0].width
        )
        if is_wrapped and length is None and not (last.depth or last.flags & AFTER_GAP):
            raise self._sheet.rejection(
                last.line,
                f"the lines may be one colouring that is wrapped, or {ends[-1]} of them; give the "
                f"parameter length as {total} for one, or put a blank line before the last",
            )
        self._lines = ends, part

    def _colouring(self, index: int, ends: Array, part: Part) -> Witness:
        number = int(np.searchsorted(ends, index, "right"))
        piece = part.rows[number]
        grid = Grid.of(self._sheet, [piece])[index - int(ends[number]) + piece.rows]
        witness = colouring_of(grid, self._params)
        witness.notes.append(
            f"each of the {ends[-1]} rows is read alone, unless the parameter length is their sum"
        )
        witness.source = self._sheet.content
        return witness
