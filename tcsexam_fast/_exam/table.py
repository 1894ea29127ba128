"""Tables with named columns: reads them as people save them, and writes them for spreadsheets."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TextIO

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike, read_string
from tcsexam_fast._base.printable import printable

_DELIMITERS = ",;\t|"
_MAX_ROWS_ABOVE_HEADER = 50
# Where a semicolon is the usual separator, a spreadsheet starts a new cell after each one.
_CELL_START = r"(?:^|(?<=;))"
# Text that already has an apostrophe gets one more, so that reading can always take one away.
_FORMULA = r"""(?=[ "']*[=+\-@\uff1d\uff0b\uff0d\uff20])"""
_BEFORE_FORMULA = re.compile(_CELL_START + _FORMULA)
_GUARD = re.compile(f"{_CELL_START}'{_FORMULA}")


@dataclass(frozen=True, slots=True)
class Row:
    place: str
    """The file and the line, for messages."""
    cells: dict[str, str]
    """By the column's name in lower case, with underscores for blanks and hyphens."""


def read_table(path: PathLike, role: str, required: Collection[str]) -> Iterator[Row]:
    """The rows with content below the first one that names all `required` columns."""
    content = read_string(path, role)
    delimiter, header_line, names = _find_header(path, content, required)
    if repeated := [name for name in names if name and names.count(name) > 1]:
        raise InputError(f"{path}, line {header_line}: the column {repeated[0]} occurs twice")
    try:
        for line, cells in _rows(content, delimiter):
            if line <= header_line or not any(cells):
                continue
            place = f"{path}, line {line}"
            if any(cells[len(names) :]):
                raise InputError(
                    f"{place}: {len(cells)} cells under {len(names)} columns; "
                    f"a cell that holds {delimiter!r}, such as a decimal number, needs quotes"
                )
            yield Row(place, dict.fromkeys(names, "") | dict(zip(names, cells, strict=False)))
    except csv.Error as error:
        raise InputError(f"{path}: not a table: {error}") from None


def write_table(file: TextIO, rows: Iterable[Sequence[object]]) -> None:
    """One line to a row. Text never becomes a formula, and numbers stay numbers."""
    csv.writer(file, lineterminator="\n").writerows(
        [_guarded(cell) if cell and isinstance(cell, str) else cell for cell in row] for row in rows
    )


def word(cell: str) -> str:
    """A column's name or a keyword, whatever its letter case, separators and form of accents."""
    return re.sub(r"[\s-]+", "_", unicodedata.normalize("NFKC", cell).lower())


def _guarded(text: str) -> str:
    return _BEFORE_FORMULA.sub("'", printable(text).replace("\n", "\\n"))


def _rows(content: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    lines = io.StringIO(content, newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    return ((reader.line_num, [_GUARD.sub("", cell.strip()) for cell in cells]) for cells in reader)


def _find_header(
    path: PathLike, content: str, required: Collection[str]
) -> tuple[str, int, list[str]]:
    top = "\n".join(content.split("\n", _MAX_ROWS_ABOVE_HEADER)[:_MAX_ROWS_ABOVE_HEADER])
    fewest_missing = list(required)
    for delimiter in _DELIMITERS:
        try:
            for line, cells in _rows(top, delimiter):
                names = [word(cell) for cell in cells]
                missing = [name for name in required if name not in names]
                if not missing:
                    return delimiter, line, names
                fewest_missing = min(fewest_missing, missing, key=len)
        except csv.Error:
            continue
    raise InputError(f"{path}: found no header row with the column(s) {', '.join(fewest_missing)}")
