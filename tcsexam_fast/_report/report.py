"""`report`: reads runs, ranks what is comparable, and writes the page and its exports."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from .._errors import InputError
from .._files import PathLike
from . import exports
from .boards import make_boards
from .comparing import compare_all
from .page import render_page
from .reading import read_runs
from .results import Report
from .standings import leaderboard_of

_PAGE_SUFFIXES = (".html", ".htm")
# Two suffixes, so that a page named after a suite or a table does not overwrite that file.
_EXPORT_SUFFIXES = (".leaderboard.csv", ".attempts.csv", ".records.csv", ".summary.json")


def report(runs: PathLike | Iterable[PathLike], *, out: PathLike, seed: int = 0) -> Report:
    """Write the page `out` on runs of `exam` and `grade`, finished or not, and exports beside it.

    `seed` is that of the bootstrap. docs/report.md says what is ranked together.
    """
    page = Path(out).absolute()
    if page.suffix.lower() not in _PAGE_SUFFIXES:
        raise InputError(f"the report's name must end in .html, and {os.fspath(out)!r} does not")
    if not isinstance(seed, int) or seed < 0:
        raise InputError(f"seed must be a whole number of at least 0, not {seed!r}")
    boards, notes = make_boards(read_runs([runs] if isinstance(runs, str | os.PathLike) else runs))
    leaderboards = [leaderboard_of(board, seed) for board in boards]
    compared, left_out = compare_all(boards, leaderboards)
    result = Report(
        page=page,
        exports=tuple(map(page.with_suffix, _EXPORT_SUFFIXES)),
        leaderboards=tuple(leaderboards),
        comparisons=tuple(each.result for each in compared),
        notes=(*notes, *left_out),
    )

    with _replacing(page) as file:
        file.write(render_page(result, boards, compared, seed))
    *tables, summary = result.exports
    contents = (
        exports.leaderboard_rows(leaderboards),
        exports.attempt_rows(boards),
        exports.record_rows(boards),
    )
    for path, rows in zip(tables, contents, strict=True):
        with _replacing(path) as file:
            exports.write_csv(file, rows)
    with _replacing(summary) as file:
        exports.write_summary(file, result, boards, seed)
    return result


@contextmanager
def _replacing(path: Path) -> Iterator[TextIO]:
    """A reader sees the old file or the new one, never half of one."""
    unfinished = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with unfinished.open("w", encoding="utf-8", newline="") as file:
            yield file
        unfinished.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        with suppress(OSError):
            unfinished.unlink()
