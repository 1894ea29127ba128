"""The sessions of upstream's online protocol. Each submission is a job in the server's one queue.

They are stored beside the jobs, so they survive a restart. A server of an earlier release leaves
these tables alone.
"""

import os
import threading
import time
from contextlib import suppress
from dataclasses import astuple, dataclass
from pathlib import Path

from tcsexam_fast._native import Cancellation

from . import uploads
from .access import JUDGE
from .faults import Fault
from .job_store import JobStore
from .jobs import JobQueue
from .library import Library
from .messages import Job, SetName
from .settings import Settings

_TABLES = (
    """CREATE TABLE IF NOT EXISTS sessions (
        id TEXT PRIMARY KEY, run_id TEXT NOT NULL, image TEXT NOT NULL, task TEXT NOT NULL,
        instance_set TEXT NOT NULL, created REAL NOT NULL, expires_at REAL NOT NULL,
        is_closed INTEGER NOT NULL)""",
    """CREATE TABLE IF NOT EXISTS submissions (
        position INTEGER PRIMARY KEY, session TEXT NOT NULL, job TEXT NOT NULL,
        ts REAL NOT NULL)""",
    "CREATE INDEX IF NOT EXISTS submissions_by_session ON submissions (session)",
)


@dataclass(frozen=True, slots=True)
class Session:
    id: str
    run_id: str
    """Of the attempt that owns it. Empty if it is open to all."""
    image: str
    task: str
    instance_set: SetName
    created: float
    expires_at: float
    is_closed: bool


@dataclass(frozen=True, slots=True)
class Submitted:
    number: int
    """From 0, within its session."""
    ts: float
    job: Job | None
    """None if the operator has deleted it."""


class Sessions:
    """Safe from many threads."""

    def __init__(
        self, settings: Settings, library: Library, store: JobStore, jobs: JobQueue
    ) -> None:
        self.library = library
        self._max_open = settings.max_queue
        self._store, self._jobs = store, jobs
        self._lock = threading.Lock()
        for statement in _TABLES:
            store.execute(statement)

    def create(
        self, run_id: str, image: str, task: str, set_name: SetName, ttl_s: float
    ) -> Session:
        """Public sessions are counted, since any agent may make them."""
        self.library.folder(task, set_name)
        now = time.time()
        session = Session(
            f"jsess-{os.urandom(16).hex()}", run_id, image, task, set_name, now, now + ttl_s, False
        )
        is_open = "instance_set = 'public' AND NOT is_closed AND expires_at > ?"
        with self._lock:
            ((count,),) = self._store.execute(f"SELECT count(*) FROM sessions WHERE {is_open}", now)
            if set_name == "public" and count >= self._max_open:
                raise Fault("queue_full", f"there are {count} open sessions")
            self._store.execute(
                "INSERT INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *astuple(session)
            )
        return session

    def find(self, session_id: str, run_id: str) -> Session | None:
        """Another run's session cannot be told from one that does not exist."""
        query = "SELECT * FROM sessions WHERE id = ? AND run_id IN ('', ?)"
        return next((Session(*row) for row in self._store.execute(query, session_id, run_id)), None)

    def of_run(self, run_id: str) -> list[Session]:
        query = "SELECT * FROM sessions WHERE run_id = ? ORDER BY created"
        return [Session(*row) for row in self._store.execute(query, run_id)]

    def submit(self, session: Session, body: bytes, stop: Cancellation) -> int:
        """Returns its number. Each session is an owner of its own in the queue."""
        job = self._jobs.add(
            _owner(session),
            session.task,
            session.instance_set,
            self.library.time_limit_s(session.task),
            lambda folder: uploads.store_tree(body, folder, stop),
        )
        with self._lock:
            query = "INSERT INTO submissions (session, job, ts) VALUES (?, ?, ?)"
            self._store.execute(query, session.id, job, time.time())
            return self.count(session) - 1

    def count(self, session: Session) -> int:
        return len(self._rows(session))

    def submitted(self, session: Session) -> list[Submitted]:
        return [
            Submitted(number, ts, self._jobs.get(JUDGE, job) if self._store.has(job) else None)
            for number, (job, ts) in enumerate(self._rows(session))
        ]

    def upload(self, session: Session, number: int) -> Path | None:
        rows = self._rows(session)
        path = (
            self._store.folder(rows[number][0]) / uploads.UPLOAD
            if 0 <= number < len(rows)
            else None
        )
        return path if path and path.is_file() else None

    def has_ended(self, session: Session) -> bool:
        """A slow host may judge for longer than a session was asked to live."""
        is_expired = time.time() > session.expires_at
        return session.is_closed or (
            is_expired and not self._store.count_unfinished(_owner(session))
        )

    def close(self, session: Session) -> None:
        """What is judged or waiting is stopped. Results and uploads stay."""
        self._store.execute("UPDATE sessions SET is_closed = 1 WHERE id = ?", session.id)
        for job, _ in self._rows(session):
            with suppress(Fault):  # It has ended by itself.
                self._jobs.cancel(JUDGE, job)

    def _rows(self, session: Session) -> list[tuple[str, float]]:
        query = "SELECT job, ts FROM submissions WHERE session = ? ORDER BY position"
        return self._store.execute(query, session.id)


def _owner(session: Session) -> str:
    """No token's name has a colon."""
    return f"session:{session.id}"
