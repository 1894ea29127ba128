"""`report`: reads runs, ranks what is comparable, and writes the page and its exports."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.writing import callers_file, replacing
from tcsexam_fast._exam.table import write_table
from tcsexam_fast._solver.upstream import Checkout

from . import exports
from .boards import make_boards
from .comparing import compare_all
from .page import render_page
from .publication import publication_of
from .reading import read_runs
from .results import Report
from .standings import leaderboard_of

_PAGE_SUFFIXES = (".html", ".htm")
# Two suffixes, so that a page named after a suite or a table does not overwrite that file.
_EXPORT_SUFFIXES = (".leaderboard.csv", ".attempts.csv", ".records.csv", ".summary.json")


def report(
    runs: PathLike | Iterable[PathLike],
    *,
    out: PathLike = "report.html",
    seed: int = 0,
    upstream: PathLike | None = None,
) -> Report:
    """Write the page `out` on runs of `exam` and `grade`, finished or not, and exports beside it.

    `seed` is that of the bootstrap. `upstream` is a checkout with published results, by default
    the exam's own. docs/reports.md says what is ranked together.
    """
    page = Path(out).absolute()
    if page.suffix.lower() not in _PAGE_SUFFIXES:
        raise InputError(f"the report's name must end in .html, and {os.fspath(out)!r} does not")
    if not isinstance(seed, int) or seed < 0:
        raise InputError(f"seed must be a whole number of at least 0, not {seed!r}")
    boards, notes = make_boards(read_runs([runs] if isinstance(runs, str | os.PathLike) else runs))
    leaderboards = [leaderboard_of(board, seed) for board in boards]
    compared, left_out = compare_all(boards, leaderboards)
    checkout = None if upstream is None else Checkout(upstream).folder
    publications = (
        publication_of(*each, checkout, seed) for each in zip(boards, leaderboards, strict=True)
    )
    result = Report(
        page=page,
        exports=tuple(map(page.with_suffix, _EXPORT_SUFFIXES)),
        leaderboards=tuple(leaderboards),
        comparisons=tuple(each.result for each in compared),
        notes=(*notes, *left_out),
        publications=tuple(filter(None, publications)),
    )

    with _written(page) as file:
        file.write(render_page(result, boards, compared, seed))
    *tables, summary = result.exports
    contents = (
        exports.leaderboard_rows(leaderboards),
        exports.attempt_rows(boards),
        exports.record_rows(boards),
    )
    for path, rows in zip(tables, contents, strict=True):
        with _written(path) as file:
            write_table(file, rows)
    with _written(summary) as file:
        exports.write_summary(file, result, boards, seed)
    return result


@contextmanager
def _written(path: Path) -> Iterator[TextIO]:
    with (
        callers_file(path),
        replacing(path) as draft,
        draft.open("w", encoding="utf-8", newline="") as file,
    ):
        yield file
