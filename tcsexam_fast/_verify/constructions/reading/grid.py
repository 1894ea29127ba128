"""A rectangle of a sheet's numbers, and what may surround it: a size line, a header, an index."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Self

import numpy as np

from tcsexam_fast._native import Rejection, scale_to_integers
from tcsexam_fast._verify.constructions import exact
from tcsexam_fast._verify.constructions.witness import Array, Ratio, Witness

from . import rationals
from .parts import Part, number_in, tokens_of
from .sheet import COMMAS, LETTERS, ROUNDED, SPELT, Piece, Sheet, quoted

_INDEX_NAMES = ("", "i", "id", "idx", "index", "n", "no", "nr", "number", "point", "row")
_BITS_A_DIGIT = 10 / 3
_WIDE_BITS = 127
# By whether a comma may be the point. The three bytes are a minus sign.
_NUMBER_AT = [
    re.compile(rb"(?:[-+]|\xe2\x88\x92)?\d*(?:%b\d*)?(?:(?:[eEdD]|\*\^)[-+]?\d+)?" % point)
    for point in (rb"[./]", rb"[./,]")
]


@dataclass(frozen=True, slots=True)
class Grid:
    sheet: Sheet
    values: Array
    offsets: Array | None
    first: Piece | None
    """The one that has its first row."""

    @classmethod
    def of(cls, sheet: Sheet, rows: Sequence[Piece], width: int | None = None) -> Self:
        """With `width`, the entries are laid out anew."""
        if not rows:
            return cls(sheet, np.zeros((0, 2), np.int64), None, None)
        if width is None:
            width = rows[0].width
            for piece in rows:
                if piece.width != width:
                    raise sheet.rejection(piece.line, _unlike_rows(piece, width))
        offsets = (
            None if sheet.offsets is None else sheet.entries(rows, sheet.offsets).reshape(-1, width)
        )
        return cls(sheet, sheet.entries(rows, sheet.values).reshape(-1, width), offsets, rows[0])

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, where: Any) -> Self:
        offsets = None if self.offsets is None else self.offsets[where]
        return replace(self, values=self.values[where], offsets=offsets)

    @property
    def width(self) -> int:
        return int(self.values.shape[1])

    @property
    def is_bare(self) -> bool:
        """Only rows of numbers outside brackets can have a header or an index."""
        return bool(
            self.first and not self.first.depth and not self.first.flags & (SPELT | LETTERS)
        )

    def is_whole(self) -> bool:
        return self.offsets is None or not self.offsets.size or self.offsets.max() < ROUNDED

    def counts_rows(self) -> bool:
        """Whether the first column is 0, 1, 2 and so on, or that from 1."""
        column = self.values[:, 0]
        if not self.is_bare or self.width < 2 or not len(column) or column[0] not in (0, 1):
            return False
        start = int(column[0])
        return (
            int(column[-1]) - start == len(column) - 1
            and self[:, 0].is_whole()
            and np.array_equal(column, start + np.arange(len(column)))
        )

    def counts_columns(self) -> bool:
        """Whether the first row is the header that pandas gives to columns without names."""
        has_commas = self.is_bare and self.first and self.first.flags & COMMAS and len(self) > 1
        return (
            bool(has_commas)
            and self.values[0, -1] == self.width - 1
            and self[0].is_whole()
            and np.array_equal(self.values[0], np.arange(self.width))
        )

    def rejection(self, message: str) -> Rejection:
        return self.sheet.rejection(self.first.line if self.first else None, message)

    def ratios(self, row: int) -> list[Ratio]:
        values = self.values[row].tolist()
        offsets = [0] * len(values) if self.offsets is None else self.offsets[row].tolist()
        return [
            exact.ratio(self._spelling(offset)) if offset & ROUNDED else (int(value), 1)
            for value, offset in zip(values, offsets, strict=True)
        ]

    def fractions(self) -> list[list[Fraction]]:
        rationals.require_few(self.values.size, self.sheet.text.name)
        return [[Fraction(*each) for each in self.ratios(row)] for row in range(len(self))]

    def integers(self) -> Array:
        if self.offsets is None:
            return self.values
        if not self.is_whole():
            offset = int(self.offsets[self.offsets >= ROUNDED][0])
            found = quoted(self._spelling(offset))
            raise self.sheet.rejection(
                self.sheet.line_at(offset - ROUNDED),
                f"found {found}, but wanted a small whole number",
            )
        return self.values.astype(np.int64)

    def reals(self, layout: str) -> Witness:
        """Without rounding any: the true entries stay in the text, and are read on demand."""
        if self.offsets is None or self.is_whole():
            return Witness(self.integers())
        native, wide = self.sheet.native, None
        if native.is_tame and (native.has_fractions or layout in rationals.WIDE_LAYOUTS):
            wide = (
                scale_to_integers(
                    self.sheet.text, self.offsets.tobytes(), self.sheet.grammar.has_decimal_comma
                )
                or None
            )
        if not native.is_tame or (native.has_fractions and wide is None):
            return rationals.witness_of(self.fractions(), layout, self.sheet.text.name)
        bits = _WIDE_BITS if native.has_fractions else int(_BITS_A_DIGIT * native.num_digits)
        return Witness(
            self.values, 0, self.ratios, bits, wide if layout in rationals.WIDE_LAYOUTS else None
        )

    def _spelling(self, offset: int) -> str:
        match = _NUMBER_AT[self.sheet.grammar.has_decimal_comma].match(
            self.sheet.content, offset - ROUNDED
        )
        assert match is not None
        return match[0].decode().rstrip(",").replace(",", ".")


def split_head(part: Part) -> tuple[list[Fraction], Grid]:
    """A first line that is unlike the rows below it, if there is one, and those rows."""
    part.require_only_rows()
    sheet, rows = part.sheet, part.rows
    if len(rows) > 1 and rows[0].rows == 1 and not rows[0].depth:
        head, below = rows[:2]
        is_count = head.flags & SPELT and head.width == 2 and not below.flags & SPELT
        spelling = sheet.spelling(head)
        if sheet.grammar.has_decimal_comma:
            spelling = spelling.replace(",", ".")
        numbers = [number_in(each) for each in tokens_of(spelling)]
        is_unlike = all(head.width != each.width for each in rows[1:])
        if (is_unlike or is_count or below.flags & ~head.flags & LETTERS) and None not in numbers:
            return [each for each in numbers if each is not None], Grid.of(sheet, rows[1:])
    return [], Grid.of(sheet, rows)


def framed(
    part: Part,
    head: list[Fraction],
    grid: Grid,
    has_header: Callable[[Grid], bool],
    has_index: Callable[[Grid], bool],
) -> Grid:
    """The grid without its header and index, once `head` has proved to be a header or its size.

    The two functions decide where the file itself does not. Each is asked only about a first row
    or column that counts from 0 or 1.
    """
    if len(grid) > 1 and head == list(range(grid.width - 1)) and grid.counts_rows():
        return _without_index(part, grid)
    if not head and not part.titles and grid.counts_columns() and has_header(grid):
        part.notes.append("the first row is a header")
        grid = grid[1:]
    if grid.counts_rows() and (_header_shows_index(part, grid) or has_index(grid)):
        grid = _without_index(part, grid)
    count, width = grid.values.shape
    if head and head not in ([count], [count, width], [width, count]):
        raise unfit_head(part, grid)
    return grid


def unfit_head(part: Part, grid: Grid) -> Rejection:
    head = part.rows[0]
    if head.width > 2 or len(grid) == 1:
        return grid.rejection(_unlike_rows(part.rows[1], head.width))
    return part.sheet.rejection(
        head.line,
        f"found {quoted(part.sheet.spelling(head))}, which is neither a row like the next nor "
        f"the size of the {len(grid)} rows of {grid.width} entries that follow",
    )


def _header_shows_index(part: Part, grid: Grid) -> bool:
    if not part.titles:
        return False
    header = part.titles[-1]
    spelling = part.sheet.spelling(header)
    names = tokens_of(spelling)
    if len(names) == grid.width - 1:  # The cell above the index is empty.
        before = bytes(part.sheet.content[max(0, header.begin - 5) : header.begin])
        return before.rstrip(b"\"'").endswith((b",", b";", b"\t", b"  "))
    return len(names) == grid.width and names[0].lower() in _INDEX_NAMES


def _without_index(part: Part, grid: Grid) -> Grid:
    part.notes.append("the first column is an index")
    return grid[:, 1:]


def _unlike_rows(piece: Piece, width: int) -> str:
    advice = "; a spreadsheet drops leading zeros" * bool(
        piece.flags & SPELT and piece.width < width
    )
    return f"found {piece.width} entries, but the first row has {width}{advice}"
