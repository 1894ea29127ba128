"""Stored runs and stored jobs, which may be damaged in a cell or in SQLite's own pages.

A table is given as a line for each row, with tabs between its cells. NULL is that word.
"""

import contextlib
import functools
import shutil
import sqlite3
from pathlib import Path

from tcsexam_fast import InputError, JudgeError, calibrate, recheck, report
from tcsexam_fast._base.json import compact
from tcsexam_fast._server.job_store import JobStore
from tests.fuzz.scratch import scratch_folder, written
from tests.fuzz.target import BUDGET, Target

_RUN = Path(__file__).parents[1] / "exam" / "format-1"
_JOBS = Path(__file__).parents[1] / "server" / "format-1.sql"
_PAGE_BYTES = 512
_AS_FROM_GRADE = """
DELETE FROM exam; DELETE FROM gradings WHERE id > 1; DELETE FROM records WHERE grading > 1;
UPDATE gradings SET model = '', attempt = '';
"""
_SCRIPTS = {
    "run": [(_RUN / "run.sql").read_text() + change for change in ("", _AS_FROM_GRADE)],
    "jobs": [_JOBS.read_text().replace("\n      ", " ")],
}


def _database(script):
    database = sqlite3.connect(":memory:", isolation_level=None)
    database.executescript(f"PRAGMA page_size = {_PAGE_BYTES}; {script}")
    return contextlib.closing(database)


def _table_names(database):
    return [
        name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type='table'")
    ]


def _table_seeds(kind):
    for script in _SCRIPTS[kind]:
        with _database(script) as database:
            tables = (database.execute(f"SELECT * FROM {name}") for name in _table_names(database))
            yield tuple("\n".join(map(_line, rows)).encode() for rows in tables)


def _line(row):
    return "\t".join("NULL" if cell is None else str(cell) for cell in row)


def _cell(content):
    try:
        return None if content == b"NULL" else content.decode()
    except UnicodeDecodeError:
        return content


def _from_tables(kind, *tables):
    """A row that SQLite refuses is left out."""
    with _database(_SCRIPTS[kind][0]) as database:
        for name, table in zip(_table_names(database), tables, strict=True):
            database.execute(f"DELETE FROM {name}")
            for line in table.split(b"\n"):
                cells = list(map(_cell, line.split(b"\t")))
                marks = ", ".join("?" * len(cells))
                with contextlib.suppress(sqlite3.Error):
                    database.execute(f"INSERT INTO {name} VALUES ({marks})", cells)
        return database.serialize()


def _page_seeds(kind):
    for script in _SCRIPTS[kind]:
        with _database(script) as database:
            content = database.serialize()
        yield tuple(content[at : at + _PAGE_BYTES] for at in range(0, len(content), _PAGE_BYTES))


def _from_pages(kind, *pages):
    """Each keeps its size, or a longer one would only ever spoil all that follow."""
    return b"".join(page[:_PAGE_BYTES].ljust(_PAGE_BYTES, b"\0") for page in pages)


def _succeeds(step):
    try:
        step()
    except (InputError, JudgeError):
        return False
    return True


@functools.cache
def _run_folder():
    """The witnesses are left out, since drawing them is slow."""
    skipped = shutil.ignore_patterns("cap.txt")
    return shutil.copytree(_RUN / "run", scratch_folder() / "run", ignore=skipped)


def read_run(content):
    """A run that could name a place outside the scratch folder is not read."""
    if b".." in content or b"\\u002" in content:
        return False
    folder, out = _run_folder(), scratch_folder() / "made"
    for path in folder.glob("run.sqlite-*"):
        path.unlink()
    written("run/run.sqlite", content)
    instances = _RUN / "instances" / ("" if b"solver_protocol" in content else "bpp-bpplib")
    try:
        is_reported = _succeeds(lambda: report(folder, out=out / "report.html"))
        _succeeds(lambda: calibrate(folder, out=out))
        _succeeds(lambda: recheck(folder, instances=instances, budget=BUDGET, no_sandbox=True))
    finally:
        for made in (out, folder / "export"):
            shutil.rmtree(made, ignore_errors=True)
    return is_reported


def read_jobs(content):
    state = written("state/jobs.sqlite", content).parent

    def use():
        with JobStore(state) as store:
            compact(store.counts())
            store.requeue_running()
            for job in store.next_of_each_owner(but=()).values():
                started = store.start(job)
                submission = store.folder(job) / started.request.submission
                assert submission.resolve().parents[1] == state.resolve() / "jobs"
                assert isinstance(started.starts, int)
            for summary in store.newest(None, None, 100, 0):
                compact(store.get(summary.id, None))

    try:
        return _succeeds(use)
    finally:
        shutil.rmtree(state)


def _target(kind, read, form, seeds, database):
    return Target(
        f"{kind}-{form}",
        functools.partial(seeds, kind),
        lambda *files: read(database(kind, *files)),
    )


TARGETS = [
    _target(*store, *form)
    for store in (("run", read_run), ("jobs", read_jobs))
    for form in (("tables", _table_seeds, _from_tables), ("pages", _page_seeds, _from_pages))
]
