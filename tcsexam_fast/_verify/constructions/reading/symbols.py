"""Tables of small whole numbers: words, Latin squares, colourings and comparators."""

from collections.abc import Mapping
from typing import Any

from tcsexam_fast._verify.constructions.witness import Witness

from .grid import Grid, framed, split_head
from .parts import Part
from .sheet import LETTERS, ROWS

Params = Mapping[str, Any]


def read_words(part: Part, params: Params) -> Witness:
    is_list = len(part.rows) == 1 and part.rows[0].rows == 1 and part.rows[0].depth
    if is_list and not part.sheet.spelling(part.rows[0]).isdigit():
        part.require_only_rows()
        table = Grid.of(part.sheet, part.rows, 1).integers()
        return Witness(table, notes=[f"read {len(table)} words as integers"])
    witness = _symbols(part, 1, "words of length")
    if witness.table.shape[1] == 1 and params.get("length", 1) > 1:
        witness.notes = [f"read {len(witness.table)} words as integers"]
    return witness


def read_digits(part: Part, params: Params) -> Witness:
    return _symbols(part, 2, "points of dimension")


def read_paulis(part: Part, params: Params) -> Witness:
    witness = _symbols(part, 3, "generators of length")
    rows = part.rows[
        len(part.rows) > 1
        and part.rows[0].rows + len(witness.table) == sum(p.rows for p in part.rows) :
    ]
    for piece in rows:
        if (piece.flags ^ rows[0].flags) & LETTERS:
            raise part.sheet.rejection(piece.line, "found rows of letters and rows of digits")
    witness.order = witness.table.shape[1] if rows and rows[0].flags & LETTERS else 0
    return witness


def read_squares(part: Part, params: Params) -> Witness:
    head, grid = split_head(part)
    order, count = grid.width, len(grid) // grid.width
    if head in ([order], [count], [order, count], [count, order]) and not len(grid) % order:
        head = []
    grid = framed(
        part,
        head,
        grid,
        lambda each: len(each) % each.width == 1,
        lambda each: len(each) != each.width,
    )
    notes = [f"read {len(grid)} rows of {grid.width} symbols"]
    return numbered(Witness(grid.integers(), notes=notes), grid.width)


def read_colouring(part: Part, params: Params) -> Witness:
    """All rows of the part make up one colouring."""
    part.require_only_rows()
    sheet, rows = part.sheet, part.rows
    if rows and rows[-1].width == 2 and rows[-1].rows > params.get("colours", 2):
        head, grid = split_head(part)
        if grid.counts_rows():
            return colouring_of(framed(part, head, grid, bool, bool), params)
    return colouring_of(Grid.of(sheet, rows, 1), params)


def colouring_of(grid: Grid, params: Params) -> Witness:
    table = grid.integers().reshape(1, -1)
    witness = Witness(table, notes=[f"read {table.size} positions"])
    return numbered(witness, params.get("colours", 2))


def read_network(part: Part, params: Params) -> Witness:
    """A row may hold a whole layer."""
    order, rows = part.whole("width", "N", "n", "inputs"), part.rows
    part.require_only_rows()
    if rows and rows[-1].width == 3 and rows[-1].rows > 1:
        head, grid = split_head(part)
        grid = framed(part, head, grid, lambda _: False, bool)
        if grid.width != 2:
            raise grid.rejection("found 3 wires, but a comparator has two")
    else:
        for piece in rows:
            if piece.kind == ROWS and piece.width % 2:
                raise part.sheet.rejection(
                    piece.line, f"found {piece.width} wires, but a comparator has two"
                )
        grid = Grid.of(part.sheet, rows, 2)
    witness = Witness(grid.integers(), order, notes=[f"read {len(grid)} comparators"])
    return numbered(witness, order or params.get("inputs"))


def numbered(witness: Witness, count: int | None) -> Witness:
    """Notes whether its numbers go from 1 up to their count."""
    table = witness.table
    witness.counts_from_one = bool(table.size and table.min() == 1 and count in (None, table.max()))
    return witness


def _symbols(part: Part, largest: int, noun: str) -> Witness:
    head, grid = split_head(part)
    grid = framed(
        part,
        head,
        grid,
        lambda each: each.width - 1 > largest,
        lambda each: each.values[-1, 0] > largest,
    )
    return Witness(grid.integers(), notes=[f"read {len(grid)} {noun} {grid.width}"])
