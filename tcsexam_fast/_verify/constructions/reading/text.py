"""Rows of numbers or letters, as people type them.

Blanks, commas, semicolons, quotes and brackets all separate entries. A comment starts with #, % or
//. Lines of words above the first row are titles.
"""

import re
from fractions import Fraction

from tcsexam_fast._native import Rejection
from tcsexam_fast._verify.constructions.witness import Witness

from .tables import (
    GRAPH_LAYOUTS,
    Context,
    Rows,
    numbered_lines,
    require_few_rationals,
    require_few_rows,
    stated_radius,
    to_witness,
)

_SEPARATORS = str.maketrans(dict.fromkeys(",;:|()[]\"'\N{ZERO WIDTH NO-BREAK SPACE}", " "))
_COMMENT = re.compile(r"(?:#|%|//).*")
_DECIMAL_COMMAS = re.compile(r"^-?\d+,\d+[;\t]-?\d+,\d+(?:[;\t]-?\d+,\d+)*\r?\n", re.MULTILINE)
_TITLE_WORD = re.compile(r"(?!nan$|inf$|infinity$)[^\W\d].*", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?[\d.]+(?:[eE/][-+]?\d+)?")


def blocks(string: str, context: Context) -> list[Rows]:
    """The rows of each object. Only square matrices and colourings come several to a file."""
    if context.layout in ("circles", "directions") and _DECIMAL_COMMAS.search(string):
        string = string.replace(",", ".")
    rows = Rows(context, [])
    for number, line in numbered_lines(_COMMENT.sub("", string).translate(_SEPARATORS), context):
        words = line.split()
        if words and (rows.entries or not _is_title(words, context)):
            rows.entries.append(words)
            rows.lines.append(number)
    if not rows.entries:
        return []
    if context.layout == "colouring":
        return _colourings(rows)
    return _matrices(rows) if context.layout in GRAPH_LAYOUTS else [rows]


def read(rows: Rows, context: Context) -> Witness:
    if context.layout == "circles":
        return _circles(rows)
    if context.layout == "network":
        return _from_zero(to_witness(_comparators(rows)), context.params.get("inputs"))
    if context.layout in GRAPH_LAYOUTS:
        return _graph(rows)
    if context.layout != "colouring":
        _drop_size_line(rows)
    if context.layout == "paulis":
        rows.entries = [["".join(row)] for row in rows.entries]
    witness = to_witness(rows)
    if context.layout == "squares":
        return _from_zero(witness, witness.table.shape[1])
    if context.layout == "colouring":
        return _from_zero(witness, context.params.get("colours", 2))
    return witness


def _is_title(words: list[str], context: Context) -> bool:
    """Not a row of data with one slip in it, which must be reported and not skipped."""
    first, *others = words
    if context.layout == "paulis":
        pauli_letters = sum(letter in "IXYZ_" for letter in first.upper())
        if 2 * pauli_letters > len(first):
            return False
    if first in ("p", "e") and context.layout in GRAPH_LAYOUTS:
        return False
    if first != "c" and others and all(map(_NUMBER.fullmatch, others)):
        return False
    return bool(_TITLE_WORD.fullmatch(first)) and 2 * sum(map(str.isdigit, first)) <= len(first)


def _slice(rows: Rows, start: int, count: int) -> Rows:
    end = start + count
    return Rows(rows.context, rows.entries[start:end], rows.lines[start:end])


def _colourings(rows: Rows) -> list[Rows]:
    """One to a line, unless the lines hold one colour each or make up the required length."""
    lengths = [len(row) if len(row) > 1 else len(row[0]) for row in rows.entries]
    if max(lengths) > 1 and sum(lengths) != rows.context.params.get("length"):
        return [_slice(rows, start, 1) for start in range(len(lengths))]
    words = [word for row in rows.entries for word in row]
    joined = words if len(words) == sum(lengths) else ["".join(words)]
    return [Rows(rows.context, [joined], rows.lines[:1])]


def _matrices(rows: Rows) -> list[Rows]:
    matrices = []
    start = 0
    while start < len(rows.entries):
        first = rows.entries[start]
        side = len(first) if len(first) > 1 else len(first[0])
        end = start + side
        set_apart = end < len(rows.lines) and rows.lines[end] > rows.lines[end - 1] + 1
        if side <= 2 or first[0].isalpha() or not (set_apart or end == len(rows.lines)):
            return [rows]
        matrices.append(_slice(rows, start, side))
        start = end
    return matrices


def _drop_size_line(rows: Rows) -> None:
    """A first line that is unlike the next, and starts with the number of rows that follow."""
    first, *rest = rows.entries
    if not rest or len(first) > 2 or first[0] != str(len(rest)):
        return
    is_longer_word = len(rest[0][0]) > len(first[0]) and not rest[0][0].strip("012IXYZ")
    if len(first) < len(rest[0]) or (len(rest[0]) == 1 and is_longer_word):
        rows.drop_first()


def _from_zero(witness: Witness, count: int | None) -> Witness:
    """Numbers from 1 up to their count become numbers from 0."""
    table = witness.table
    if table.size and table.min() == 1 and count in (None, table.max()):
        witness.table, witness.renumbered = table - 1, True
    return witness


def _graph(rows: Rows) -> Witness:
    order = 0
    if rows.entries[0][0] == "p" and len(rows.entries[0]) == 4:
        order = rows.whole(0, rows.entries[0][2])
        rows.drop_first()
        kept = [index for index, row in enumerate(rows.entries) if row[0] != "c"]
        rows.lines = [rows.lines[index] for index in kept]
        rows.entries = [rows.entries[index][rows.entries[index][0] == "e" :] for index in kept]
        witness = to_witness(rows, order=_order(order, rows))
        witness.table, witness.renumbered = witness.table - 1, True
        return witness
    if len(rows.entries) > 1 and len(rows.entries[0]) == 1 and len(rows.entries[1]) == 2:
        order = _order(rows.whole(0, rows.entries[0][0]), rows)
        rows.drop_first()
    _drop_size_line(rows)
    witness = to_witness(rows, order=order)
    table = witness.table
    if witness.rows is not None or table.shape[1] != 2 or len(table) <= 2:
        return witness
    (vertices, edges), last = table[0].tolist(), table[1:].max()
    if edges == len(table) - 1 and vertices >= last and (edges > last + 1 or edges == vertices):
        witness.table, witness.order = table[1:], _order(vertices, rows)
    return _from_zero(witness, witness.order or rows.context.params.get("n"))


def _order(number: int, rows: Rows) -> int:
    if number < 1:
        raise Rejection(f"{rows.context.name}: the graph has no vertices")
    return number


def _comparators(rows: Rows) -> Rows:
    """A line may hold a whole layer."""
    require_few_rows(rows.size() // 2, rows.context)
    pairs = Rows(rows.context, [])
    for row, words in enumerate(rows.entries):
        if len(words) % 2:
            raise rows.rejection(row, f"found {len(words)} wires, but a comparator has two")
        pairs.entries += [words[start : start + 2] for start in range(0, len(words), 2)]
        pairs.lines += [rows.lines[row]] * (len(words) // 2)
    return pairs


def _circles(rows: Rows) -> Witness:
    """Centres, below an optional line with their number and the radius, or with either.

    A "radius" of 2 or more is the side of a square around 0 that holds circles of radius 1.
    """
    first = list(rows.entries[0])
    counted = len(rows.entries) > 1 and first[0] == str(len(rows.entries) - 1)
    stated = first[counted:] if counted or len(first) == 1 else None
    if stated is not None and len(stated) <= 1:
        rows.drop_first()
    else:
        stated = []
    if all(len(row) == 3 for row in rows.entries) and len({row[2] for row in rows.entries}) == 1:
        stated = stated or [rows.entries[0][2]]
        rows.entries = [row[:2] for row in rows.entries]
    radius = stated_radius(rows, stated[0]) if stated else None
    if counted and radius is not None and radius >= 2:
        require_few_rationals(rows)
        rows.entries = [
            [Fraction(*rows.ratio(row, word)) / radius + Fraction(1, 2) for word in words]
            for row, words in enumerate(rows.entries)
        ]
        radius = 1 / radius
    return to_witness(rows, radius=radius)
