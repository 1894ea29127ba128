"""A connection to SQLite that threads share and that no fork copies.

SQLite keeps its own record of the file locks that a process holds. A child would inherit the record
without the locks, and damage the file even through a connection of its own. So each connection is
closed before a fork, and opened again when it is next used.
"""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from . import forks

# The kernel caches the file anyway, and SQLite's own cache would grow with it.
_SMALL_PAGE_CACHE = "PRAGMA cache_size = 32"
FOR_WRITING = ("PRAGMA journal_mode = WAL", "PRAGMA synchronous = NORMAL", _SMALL_PAGE_CACHE)

_open: set["Database"] = set()


class Database:
    def __init__(self, path: Path | None, wait_for_writers_s: float = 5) -> None:
        """Without a path it lies in memory, where a fork does no harm."""
        self._path = path
        self._wait_for_writers_s = wait_for_writers_s
        self._settings: list[str] = []
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.Lock()

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        """For this thread alone, and for a short step."""
        with forks.held_off(), self._lock:
            if self._connection is None:
                self._connection = sqlite3.connect(
                    self._path or ":memory:",
                    timeout=self._wait_for_writers_s,
                    isolation_level=None,
                    check_same_thread=False,
                )
                if self._path:
                    _open.add(self)
                for statement in self._settings:
                    self._connection.execute(statement)
            yield self._connection

    def execute(self, query: str, *values: object) -> list[Any]:
        with self.connection() as connection:
            try:
                return connection.execute(query, values).fetchall()
            except UnicodeDecodeError as error:  # SQLite's message quotes a damaged schema.
                raise sqlite3.DatabaseError(error.object.decode(errors="replace")) from None

    def check_integrity(self) -> None:
        """Reads the whole file. Damage could otherwise pass for rows that are not there."""
        if (found := self.execute("PRAGMA integrity_check(1)")[0][0]) != "ok":
            raise sqlite3.DatabaseError(str(found).splitlines()[-1])

    def configure(self, *statements: str) -> None:
        """Execute these now, and whenever the connection is opened again."""
        for statement in statements:
            self.execute(statement)
            self._settings.append(statement)

    def close(self) -> None:
        with forks.held_off(), self._lock:
            _open.discard(self)
            if self._connection:
                self._connection.close()
            self._connection = None


def _close_all() -> None:
    for database in list(_open):
        database.close()


forks.before_each.append(_close_all)
