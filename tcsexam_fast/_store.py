"""A run on disk: a folder with one SQLite file and the answers. docs/runs.md has the format.

Each verdict is one transaction, made after its answers are written, so a kill at any moment leaves
a run that the same command can carry on. A lock keeps a second writer out.
"""

import fcntl
import os
import sqlite3
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypeVar

import msgspec

from . import _host
from ._errors import InputError, JudgeError
from ._files import PathLike

FORMAT = 1
DATABASE = "run.sqlite"
_SCHEMA = f"""
BEGIN;
CREATE TABLE gradings (
    id INTEGER PRIMARY KEY,
    model TEXT NOT NULL, task TEXT NOT NULL, attempt TEXT NOT NULL,
    identity TEXT NOT NULL, setup TEXT NOT NULL, summary TEXT,
    UNIQUE (model, task, attempt));
CREATE TABLE records (
    grading INTEGER NOT NULL REFERENCES gradings, instance TEXT NOT NULL,
    record TEXT NOT NULL, passes TEXT NOT NULL,
    PRIMARY KEY (grading, instance)) WITHOUT ROWID;
PRAGMA user_version = {FORMAT};
COMMIT;
"""

Stored = TypeVar("Stored")


@dataclass(frozen=True, slots=True)
class Label:
    """Which grading of a run. The one that `grade` makes has no model and no attempt."""

    task: str
    model: str = ""
    attempt: str = ""


class Run:
    """A context manager, safe from many threads."""

    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder).absolute()
        self._lock = threading.Lock()
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        with ExitStack() as cleanup:
            self._claim_folder(cleanup)
            with self._faults():
                self._database = sqlite3.connect(
                    self.folder / DATABASE, isolation_level=None, check_same_thread=False
                )
                cleanup.callback(self._database.close)
                self._prepare()
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    def begin(self, label: Label, identity: Mapping[str, str], setup: object) -> int:
        """The id of a new grading, or of the same one begun earlier."""
        key = (label.model, label.task, label.attempt)
        rows = self._execute(
            "SELECT id, identity FROM gradings WHERE (model, task, attempt) = (?, ?, ?)", key
        )
        if not rows:
            self._execute(
                "INSERT INTO gradings (model, task, attempt, identity, setup) "
                "VALUES (?, ?, ?, ?, ?)",
                (*key, _encode(identity), _encode(setup)),
            )
            return self.begin(label, identity, setup)
        grading: int = rows[0][0]
        before = self._decode(rows[0][1], dict[str, str])
        if changed := [name for name in identity if before.get(name) != identity[name]]:
            raise InputError(
                f"the run {self.folder} cannot be carried on: {' and '.join(changed)} of "
                f"{'/'.join(filter(None, key))} changed since it began; name a new folder"
            )
        return grading

    def labels(self) -> list[Label]:
        rows = self._execute("SELECT task, model, attempt FROM gradings ORDER BY id")
        return [Label(*row) for row in rows]

    def finish(self, grading: int, summary: object) -> None:
        self._execute("UPDATE gradings SET summary = ? WHERE id = ?", (_encode(summary), grading))

    def add_record(self, grading: int, instance: str, record: object, passes: object) -> None:
        self._execute(
            "INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?)",
            (grading, instance, _encode(record), _encode(passes)),
        )

    def records(self, grading: int, kind: type[Stored]) -> Iterator[Stored]:
        """In key order. The run is locked until the iterator is used up."""
        with self._lock, self._faults():
            query = "SELECT record FROM records WHERE grading = ? ORDER BY instance"
            for (record,) in self._database.execute(query, (grading,)):
                yield self._decode(record, kind)

    def answer_folder(self, grading: int, instance: str) -> Path:
        return self.folder / "answers" / str(grading) / instance

    def _claim_folder(self, cleanup: ExitStack) -> None:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            descriptor = os.open(self.folder, os.O_RDONLY | os.O_DIRECTORY)
            cleanup.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # A forked child shares the lock, so closing would not be enough to release it.
            cleanup.callback(fcntl.flock, descriptor, fcntl.LOCK_UN)
        except BlockingIOError:
            raise InputError(f"another command is working on the run {self.folder}") from None
        except OSError as error:
            raise InputError(f"cannot store a run in {self.folder}: {error.strerror}") from None
        if not (self.folder / DATABASE).exists() and any(self.folder.iterdir()):
            raise InputError(f"{self.folder} is not empty and is no run; name a new folder")

    def _prepare(self) -> None:
        (version,) = self._database.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise InputError(
                f"the run {self.folder} has format {version}, and this release reads up to "
                f"{FORMAT}; upgrade tcsexam-fast"
            )
        self._database.execute("PRAGMA journal_mode = WAL")
        self._database.execute("PRAGMA synchronous = NORMAL")
        if version == 0:
            self._database.executescript(_SCHEMA)

    def _execute(self, query: str, values: tuple[object, ...] = ()) -> list[Any]:
        with self._lock, self._faults():
            return self._database.execute(query, values).fetchall()

    def _decode(self, text: str, kind: type[Stored]) -> Stored:
        try:
            return msgspec.json.decode(text, type=kind)
        except msgspec.DecodeError as error:
            raise InputError(f"the run {self.folder} is damaged: {error}") from None

    @contextmanager
    def _faults(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise JudgeError(f"cannot store the run {self.folder}: {error}") from error
        except sqlite3.DatabaseError as error:
            raise InputError(f"the run {self.folder} is damaged: {error}") from None


def new_run_folder(name: str) -> Path:
    """A fresh folder in the default place."""
    parent = _host.runs_folder()
    try:
        parent.mkdir(parents=True, exist_ok=True)
        prefix = f"{time.strftime('%Y%m%d-%H%M%S')}-{name}-"
        return Path(tempfile.mkdtemp(prefix=prefix, dir=parent))
    except OSError as error:
        raise InputError(f"cannot store runs in {parent}: {error.strerror}; pass --out") from None


def _encode(value: object) -> str:
    return msgspec.json.encode(value).decode()
