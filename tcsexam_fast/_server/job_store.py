"""Jobs on disk: one SQLite file, and a folder for each job. docs/server.md has the format.

A job exists once its row does. Its folder is made before and removed after, so a kill at any moment
leaves at most a folder without a row, which the next start removes.
"""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

import msgspec

from tcsexam_fast._base import forks
from tcsexam_fast._base.database import FOR_WRITING, Database
from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.json import compact
from tcsexam_fast._host.sandbox import remove_tree
from tcsexam_fast._runs import damage

from .faults import Error, Fault
from .messages import BatchRules, Grading, Job, JobSummary, SetName, State

FORMAT = 1
DATABASE = "jobs.sqlite"
_SCHEMA = f"""
BEGIN;
CREATE TABLE jobs (
    position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, owner TEXT NOT NULL,
    request TEXT NOT NULL, created TEXT NOT NULL, state TEXT NOT NULL DEFAULT 'queued',
    graded INTEGER NOT NULL DEFAULT 0, starts INTEGER NOT NULL DEFAULT 0,
    error TEXT NOT NULL DEFAULT 'null', result TEXT NOT NULL DEFAULT 'null');
CREATE INDEX jobs_by_state ON jobs (state, owner);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_SUMMARY = "id, owner, request, created, state, graded, error"
_UNFINISHED = "state IN ('queued', 'running')"
_IF_RUNNING = "WHERE id = ? AND state = 'running'"


@dataclass(frozen=True, slots=True)
class Request:
    """A field added here needs a default, so that older jobs still open."""

    task: str
    set: SetName
    time_limit: float
    submission: str
    """Its name in the job's folder."""
    digest: str
    batch: BatchRules | None = None
    """Set if `submission` is a folder of many, each in a folder that is named after its place."""


@dataclass(frozen=True, slots=True)
class Started:
    id: str
    request: Request
    starts: int
    """Since its last verdict, and not counting those that ended with an orderly stop."""


class JobStore:
    """A context manager, safe from many threads. `owner=None` stands for anyone."""

    def __init__(self, state: Path) -> None:
        self._state = state
        self._folders = state / "jobs"
        self._database = Database(state / DATABASE)

    def __enter__(self) -> Self:
        with ExitStack() as cleanup:
            self._claim_folder(cleanup)
            cleanup.callback(self._database.close)
            self._prepare()
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    def folder(self, job: str) -> Path:
        return self._folders / job

    @contextmanager
    def new_folder(self) -> Iterator[Path]:
        """Its name is the id of a new job. It is removed again after an error."""
        folder = self.folder(os.urandom(16).hex())
        folder.mkdir(mode=0o700)
        try:
            yield folder
        except BaseException:
            remove_tree(folder)
            raise

    def add(self, job: str, owner: str, request: Request) -> None:
        query = "INSERT INTO jobs (id, owner, request, created) VALUES (?, ?, ?, ?)"
        self.execute(query, job, owner, compact(request), datetime.now(UTC).isoformat())

    def has(self, job: str) -> bool:
        return bool(self.execute("SELECT 1 FROM jobs WHERE id = ?", job))

    def is_unfinished(self, job: str) -> bool:
        return bool(self.execute(f"SELECT 1 FROM jobs WHERE id = ? AND {_UNFINISHED}", job))

    def get(self, job: str, owner: str | None) -> Job:
        """Another owner's job cannot be told from one that does not exist."""
        query = f"SELECT {_SUMMARY}, result FROM jobs WHERE id = ? AND owner = coalesce(?, owner)"
        for *row, result in self.execute(query, job, owner):
            found = _decode(job, result, Grading | list[Grading] | None)
            one, many = (None, found) if isinstance(found, list) else (found, None)
            return Job(**msgspec.structs.asdict(_summary(*row)), result=one, results=many)
        raise Fault("not_found", "there is no such job")

    def newest(
        self, owner: str | None, state: State | None, limit: int, offset: int
    ) -> list[JobSummary]:
        query = (
            f"SELECT {_SUMMARY} FROM jobs WHERE owner = coalesce(?, owner) "
            "AND state = coalesce(?, state) ORDER BY position DESC LIMIT ? OFFSET ?"
        )
        return [_summary(*row) for row in self.execute(query, owner, state, limit, offset)]

    def counts(self) -> dict[State, int]:
        return dict(self.execute("SELECT state, count(*) FROM jobs GROUP BY state"))

    def count_unfinished(self, owner: str) -> int:
        query = f"SELECT count(*) FROM jobs WHERE {_UNFINISHED} AND owner = ?"
        return int(self.execute(query, owner)[0][0])

    def next_of_each_owner(self, but: Iterable[str]) -> dict[str, str]:
        """From an owner to a job, the oldest first."""
        query = (
            "SELECT owner, id, min(position) FROM jobs WHERE state = 'queued' "
            "AND id NOT IN (SELECT value FROM json_each(?)) GROUP BY owner ORDER BY 3"
        )
        return {owner: job for owner, job, _ in self.execute(query, compact(list(but)))}

    def start(self, job: str) -> Started:
        self.execute("UPDATE jobs SET state = 'running', starts = starts + 1 WHERE id = ?", job)
        ((request, starts),) = self.execute("SELECT request, starts FROM jobs WHERE id = ?", job)
        return Started(job, _decode(job, request, Request), starts)

    def set_graded(self, job: str, graded: int) -> None:
        starts = "CASE WHEN ?1 > graded THEN 1 ELSE starts END"
        where = "WHERE id = ?2 AND state = 'running'"
        self.execute(f"UPDATE jobs SET graded = ?1, starts = {starts} {where}", graded, job)

    def finish(self, job: str, result: Grading | list[Grading]) -> None:
        query = f"UPDATE jobs SET state = 'done', graded = ?, result = ? {_IF_RUNNING}"
        self.execute(
            query, len(result if isinstance(result, list) else result.records), compact(result), job
        )

    def fail(self, job: str, error: Error) -> None:
        query = f"UPDATE jobs SET state = 'failed', error = ? {_IF_RUNNING}"
        self.execute(query, compact(error), job)

    def put_back(self, job: str) -> None:
        self.execute(f"UPDATE jobs SET state = 'queued', starts = starts - 1 {_IF_RUNNING}", job)

    def requeue_running(self) -> None:
        """For when none can be running: their ends were never stored."""
        self.execute("UPDATE jobs SET state = 'queued' WHERE state = 'running'")

    def cancel(self, job: str) -> None:
        self.execute(f"UPDATE jobs SET state = 'cancelled' WHERE id = ? AND {_UNFINISHED}", job)

    def forget(self, job: str) -> None:
        self.execute("DELETE FROM jobs WHERE id = ?", job)

    def execute(self, query: str, *values: object) -> list[Any]:
        try:
            return self._database.execute(query, *values)
        except sqlite3.Error as error:
            raise JudgeError(str(error)) from error

    def _claim_folder(self, cleanup: ExitStack) -> None:
        state = self._state
        try:
            state.mkdir(mode=0o700, parents=True, exist_ok=True)
            cleanup.enter_context(forks.locked(state))
        except BlockingIOError:
            raise InputError(f"another server uses {state}; give this one --state") from None
        except OSError as error:
            raise InputError(f"cannot store jobs in {state}: {error.strerror}") from None
        # The root of a volume is as good as empty.
        if not (state / DATABASE).exists() and set(os.listdir(state)) - {"lost+found"}:
            raise InputError(f"{state} is not empty and holds no jobs; name a new folder")

    def _prepare(self) -> None:
        try:
            ((version,),) = self.execute("PRAGMA user_version")
            if version > FORMAT:
                raise InputError(
                    f"the jobs in {self._state} have format {version}, and this release reads up "
                    f"to {FORMAT}; upgrade tcsexam-fast"
                )
            if version == 0 and self._folders.is_dir() and os.listdir(self._folders):
                raise JudgeError(f"{DATABASE} is empty, and yet there are folders of jobs")
            self._database.check_integrity()
            self._database.configure(*FOR_WRITING)
            if version == 0:
                with self._database.connection() as connection:
                    connection.executescript(_SCHEMA)
            # A damaged row would otherwise hold up the queue, and spoil every list of jobs.
            rows = self.execute(f"SELECT {_SUMMARY}, typeof(starts) FROM jobs")
            known = {_intact_id(*row) for row in rows}
        except (sqlite3.Error, JudgeError) as error:
            raise InputError(f"cannot use the jobs in {self._state}: {error}") from None
        self._folders.mkdir(exist_ok=True)
        for name in set(os.listdir(self._folders)) - known:
            remove_tree(self._folders / name)


def _intact_id(*row: Any) -> str:
    job, _, request, *_, type_of_starts = row
    summary = _summary(*row[:-1])
    names = (summary.id, _decode(job, request, Request).submission)
    if not all(names) or any(map(damage.of_name, names)) or type_of_starts != "integer":
        raise _damaged(job, "its id, its submission's name or its count of starts is wrong")
    return summary.id


def _summary(
    job: str, owner: str, request: str, created: str, state: State, graded: int, error: str
) -> JobSummary:
    asked = msgspec.to_builtins(_decode(job, request, Request))
    cells = {"id": job, "owner": owner, "created": created, "state": state, "graded": graded}
    try:
        return msgspec.convert(asked | cells | {"error": _decode(job, error, Any)}, JobSummary)
    except msgspec.ValidationError as fault:
        raise _damaged(job, fault) from None


def _decode(job: str, text: str, kind: Any) -> Any:
    try:
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, TypeError, ValueError, RecursionError) as fault:
        raise _damaged(job, fault) from None


def _damaged(job: str, fault: object) -> JudgeError:
    return JudgeError(f"the job {job!r} is damaged in {DATABASE}: {fault}")
