"""A run on disk: a folder with one SQLite file and the answers. docs/results.md has the format.

Each verdict is one transaction, made after its answers are written, so a kill at any moment leaves
a run that the same command can resume. A lock keeps a second writer out; readers need none.
"""

import os
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

import msgspec

from tcsexam_fast._base import forks
from tcsexam_fast._base.database import FOR_WRITING, Database
from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.json import compact
from tcsexam_fast._base.places import RUN_FILE

from . import answers, damage
from .answers import Packed
from .entries import ExamPlan, Label, Record, Setup, Summary

FORMAT = 2
TASK_INPUT = "the task"
SUBMISSION_INPUT = "the submission"
ENVIRONMENT_INPUT = "the image or the mounted folders"
"""Absent on the plain host."""
_SCHEMA = """
CREATE TABLE exam (id INTEGER PRIMARY KEY CHECK (id = 1), plan TEXT NOT NULL);
CREATE TABLE gradings (
    id INTEGER PRIMARY KEY,
    model TEXT NOT NULL, task TEXT NOT NULL, attempt TEXT NOT NULL,
    identity TEXT NOT NULL, setup TEXT NOT NULL, summary TEXT, reference TEXT,
    UNIQUE (model, task, attempt));
CREATE TABLE records (
    grading INTEGER NOT NULL REFERENCES gradings, instance TEXT NOT NULL,
    record TEXT NOT NULL, evidence TEXT NOT NULL,
    PRIMARY KEY (grading, instance));
"""
_ANSWERS_SCHEMA = """
CREATE TABLE answers (
    grading INTEGER NOT NULL REFERENCES gradings, path TEXT NOT NULL,
    sha256 TEXT NOT NULL, stored_bytes INTEGER, is_compressed INTEGER NOT NULL,
    PRIMARY KEY (grading, path)) WITHOUT ROWID;
"""
_NOTES_SCHEMA = """
CREATE TABLE IF NOT EXISTS notes (
    position INTEGER PRIMARY KEY, attempt TEXT NOT NULL, kind TEXT NOT NULL, note TEXT NOT NULL)
"""
_ADD_ANSWER = "REPLACE INTO answers VALUES (?, ?, ?, ?, ?)"

Stored = TypeVar("Stored")


@dataclass(frozen=True, slots=True)
class StoredGrading:
    id: int
    label: Label
    setup: Setup
    summary: Summary | None
    """None while it is unfinished."""


class Run:
    """A context manager, safe from many threads."""

    is_stored = True

    def __init__(self, folder: PathLike, mode: Literal["read", "update", "create"]) -> None:
        """In the mode "create", a run that is already there is opened for updating."""
        self.folder = Path(folder).absolute()
        self._mode = mode
        self._cleanup = ExitStack()
        self._held_bytes: dict[int, int] = {}

    def __enter__(self) -> Self:
        path = self.folder / RUN_FILE
        if self._mode != "create" and not path.is_file():
            raise InputError(f"{self.folder} is no run: it has no {RUN_FILE}")
        with ExitStack() as cleanup, self._faults():
            if self._mode != "read":
                self._claim_folder(cleanup)
            self._database = Database(path)
            cleanup.callback(self._database.close)
            self._prepare(cleanup)
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    def exam_plan(self) -> ExamPlan | None:
        """None in a run that `grade` made."""
        rows = self._execute("SELECT plan FROM exam")
        plan = self._decode(rows[0][0], ExamPlan) if rows else None
        self.require_intact(damage.of_plan(plan) if plan else None)
        return plan

    def set_exam_plan(self, plan: ExamPlan) -> None:
        self._execute("REPLACE INTO exam VALUES (1, ?)", compact(plan))

    def begin(self, label: Label, identity: Mapping[str, str], setup: Setup) -> StoredGrading:
        """A new grading, or the same one begun earlier. `identity` has a digest of each input."""
        where = "WHERE (model, task, attempt) = (?, ?, ?)"
        key = (label.model, label.task, label.attempt)
        self._execute(
            "INSERT OR IGNORE INTO gradings (model, task, attempt, identity, setup) "
            "VALUES (?, ?, ?, ?, ?)",
            *key,
            compact(identity),
            compact(replace(setup, run_format=FORMAT)),
        )
        (stored,) = self._gradings(where, *key)
        if changed := self.changed_inputs(stored, identity):
            raise InputError(
                f"the run {self.folder} cannot be resumed: {' and '.join(changed)} of "
                f"{label} changed since it began; name a new folder"
            )
        return stored

    def changed_inputs(self, stored: StoredGrading, identity: Mapping[str, str]) -> list[str]:
        before = self.identity(stored.id)
        if stored.setup.run_format < FORMAT and stored.setup.task == stored.label.task:
            # The files of a bundled task have changed with the release, and its rules have not.
            before[TASK_INPUT] = identity.get(TASK_INPUT, "")
        names = dict.fromkeys([*identity, ENVIRONMENT_INPUT])
        return [name for name in names if before.get(name) != identity.get(name)]

    def identity(self, grading: int) -> dict[str, str]:
        ((stored,),) = self._execute("SELECT identity FROM gradings WHERE id = ?", grading)
        return self._decode(stored, dict[str, str])

    def gradings(self) -> list[StoredGrading]:
        gradings, plan = self._gradings("ORDER BY model, task, attempt"), self.exam_plan()
        for position, stored in enumerate(gradings):
            self.require_intact(damage.of_place(stored.label, stored.setup.track, plan, position))
        return gradings

    def finish(self, grading: int, summary: Summary, reference: object = None) -> None:
        """`reference` is what the summary was scored against, kept for scoring it again."""
        self._execute(
            "UPDATE gradings SET summary = ?, reference = ? WHERE id = ?",
            compact(summary),
            None if reference is None else compact(reference),
            grading,
        )

    def reference(self, grading: int, kind: type[Stored]) -> Stored | None:
        ((stored,),) = self._execute("SELECT reference FROM gradings WHERE id = ?", grading)
        return None if stored is None else self._decode(stored, kind)

    def add_record(
        self,
        grading: int,
        record: Record,
        evidence: object,
        files: Mapping[str, Packed] | None = None,
    ) -> None:
        """`evidence` is what it takes, beside the answer's `files`, to reach the verdict again.

        One thread at a time may add the files of a grading.
        """
        rows = [self._write_answer(grading, *item) for item in (files or {}).items()]
        row = (grading, record.instance, compact(record), compact(evidence))
        with self._faults(), self._database.connection() as connection, connection:
            connection.execute("BEGIN")
            connection.executemany(_ADD_ANSWER, rows)
            connection.execute("REPLACE INTO records VALUES (?, ?, ?, ?)", row)

    def answer(self, grading: int, path: str) -> tuple[bytes, bool] | None:
        """A stored file, and whether its hash is known. None if the run had no room for it.

        Raises answers.Damaged.
        """
        query = "SELECT sha256, stored_bytes, is_compressed FROM answers"
        rows = self._execute(f"{query} WHERE (grading, path) = (?, ?)", grading, path)
        sha256, stored_bytes, is_compressed = rows[0] if rows else (None, 0, False)
        if stored_bytes is None:
            return None
        return answers.read(self._answer_path(grading, path), is_compressed, sha256), bool(rows)

    def add_note(self, label: Label, note: object) -> None:
        """One of the classes in notes.py, or a flag that an audit raised."""
        self._execute(_NOTES_SCHEMA)
        query = "INSERT INTO notes (attempt, kind, note) VALUES (?, ?, ?)"
        self._execute(query, str(label), type(note).__name__, compact(note))

    def notes(self, kind: type[Stored]) -> dict[str, tuple[Stored, ...]]:
        """By MODEL/TASK/ATTEMPT, the oldest first."""
        found: dict[str, tuple[Stored, ...]] = {}
        if self._execute("SELECT 1 FROM sqlite_master WHERE name = 'notes'"):
            query = "SELECT attempt, note FROM notes WHERE kind = ? ORDER BY position"
            for attempt, note in self._execute(query, kind.__name__):
                found[attempt] = (*found.get(attempt, ()), self._decode(note, kind))
        return found

    def scratch_copy(self, folder: Path) -> "Run":
        """A run in an empty folder, whose verdicts may be replaced. It shares this one's files."""
        self._execute("VACUUM INTO CAST(? AS TEXT)", bytes(folder / RUN_FILE))
        for name in ("answers", "instances", "sources"):
            (folder / name).symlink_to(self.folder / name)
        return Run(folder, "update")

    def storage_warnings(self, grading: int) -> tuple[str, ...]:
        query = "SELECT count(*) FROM answers WHERE grading = ? AND stored_bytes IS NULL"
        ((count,),) = self._execute(query, grading)
        return (f"the run had no room for {count} graded file(s)",) if count else ()

    def instances_folder(self, task: str) -> Path:
        """Where the run keeps the instances that were generated for a task."""
        self.require_intact(damage.of_name(task))
        return self.folder / "instances" / task

    def source_folder(self, digest: str) -> Path:
        """Where the run keeps a copy of the submission with this digest, as its only entry."""
        self.require_intact(damage.of_name(digest))
        return self.folder / "sources" / digest[:16]

    def records(self, grading: int) -> tuple[Record, ...]:
        """In key order."""
        return self._column("record", grading, Record, damage.of_record)

    def evidence(self, grading: int, kind: type[Stored]) -> tuple[Stored, ...]:
        """In the order of the records."""
        return self._column("evidence", grading, kind)

    def answer_folder(self, grading: int, instance: str = "") -> Path:
        self.require_intact(damage.of_name(instance))
        return self.folder / "answers" / str(grading) / instance

    def require_intact(self, fault: str | None) -> None:
        """`fault` says what is wrong with the stored data, or is None."""
        if fault is not None:
            raise self.damaged(fault)

    def damaged(self, fault: object) -> InputError:
        return InputError(f"the run {self.folder} is damaged: {fault}")

    def _answer_path(self, grading: int, path: str) -> Path:
        for name in path.split("/"):
            self.require_intact(damage.of_name(name))
        return self.folder.joinpath("answers", str(grading), path)

    def _write_answer(self, grading: int, path: str, packed: Packed) -> answers.Row:
        if grading not in self._held_bytes:
            query = "SELECT total(stored_bytes) FROM answers WHERE grading = ?"
            self._held_bytes[grading] = int(self._execute(query, grading)[0][0])
        target = self._answer_path(grading, path)
        size = answers.write(target, packed, self._held_bytes[grading], self.folder)
        self._held_bytes[grading] += size or 0
        return grading, path, packed.sha256, size, packed.is_compressed

    def _gradings(self, clause: str, *values: object) -> list[StoredGrading]:
        count = "SELECT count(*) FROM records WHERE grading = id"
        query = f"SELECT id, task, model, attempt, setup, summary, ({count}) FROM gradings {clause}"
        gradings = []
        for number, *names, setup, summary, num_records in self._execute(query, *values):
            if not (isinstance(number, int) and all(isinstance(name, str) for name in names)):
                raise self.damaged(f"a grading has the keys {[number, *names]}")
            label, setup = Label(*names), self._decode(setup, Setup)
            summary = None if summary is None else self._decode(summary, Summary)
            self.require_intact(damage.of_grading(label, setup, summary, num_records))
            gradings.append(StoredGrading(number, label, setup, summary))
        return gradings

    def _column(
        self,
        name: str,
        grading: int,
        kind: type[Stored],
        fault_of: Callable[[Stored, object], str | None] = lambda entry, key: None,
    ) -> tuple[Stored, ...]:
        query = f"SELECT instance, {name} FROM records WHERE grading = ? ORDER BY instance"
        entries = []
        with self._faults(), self._database.connection() as connection:
            for key, text in connection.execute(query, (grading,)):
                entries.append(self._decode(text, kind))
                self.require_intact(fault_of(entries[-1], key))
        return tuple(entries)

    def _claim_folder(self, cleanup: ExitStack) -> None:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            cleanup.enter_context(forks.locked(self.folder))
        except BlockingIOError:
            raise InputError(f"another command is working on the run {self.folder}") from None
        except OSError as error:
            raise InputError(f"cannot store a run in {self.folder}: {error.strerror}") from None
        if not (self.folder / RUN_FILE).exists() and any(self.folder.iterdir()):
            raise InputError(f"{self.folder} is not empty and is no run; name a new folder")

    def _prepare(self, cleanup: ExitStack) -> None:
        ((version,),) = self._execute("PRAGMA user_version")
        if version > FORMAT:
            raise InputError(
                f"the run {self.folder} has format {version}, and this release reads up to "
                f"{FORMAT}; upgrade tcsexam-fast"
            )
        if version == 0 and self._mode != "create":
            raise InputError(f"the run {self.folder} is empty")
        self._database.check_integrity()
        if self._mode == "read":
            self._database.configure("BEGIN")  # One snapshot, while a writer may go on.
            return
        self._database.configure(*FOR_WRITING)
        cleanup.callback(self._leave_one_file)
        if version < FORMAT:
            self._upgrade(version)

    def _upgrade(self, version: int) -> None:
        """In one transaction, from an empty file or from format 1."""
        earlier = list(answers.of_format_1(self._files_of_format_1())) if version else []
        with self._faults(), self._database.connection() as connection:
            connection.executescript(f"BEGIN; {'' if version else _SCHEMA} {_ANSWERS_SCHEMA}")
            connection.executemany(_ADD_ANSWER, earlier)
            connection.execute(f"PRAGMA user_version = {FORMAT}")
            connection.execute("COMMIT")

    def _files_of_format_1(self) -> Iterator[tuple[int, list[Path], str | None]]:
        """The witnesses and Lean files of each grading, and the digest that they must have."""
        for stored in self.gradings():
            if stored.setup.direction is None:
                paths = [self.answer_folder(stored.id, r.instance) for r in self.records(stored.id)]
                yield stored.id, paths, self.identity(stored.id).get(SUBMISSION_INPUT)

    def _leave_one_file(self) -> None:
        """Without its write-ahead log, a run can also be read where it cannot be written."""
        with suppress(sqlite3.Error), self._database.connection() as connection:
            connection.execute("PRAGMA busy_timeout = 0")
            connection.execute("PRAGMA journal_mode = DELETE")

    def _execute(self, query: str, *values: object) -> list[Any]:
        with self._faults():
            return self._database.execute(query, *values)

    def _decode(self, text: str, kind: type[Stored]) -> Stored:
        try:
            return msgspec.json.decode(text, type=kind)
        except (msgspec.DecodeError, TypeError, ValueError, RecursionError) as error:
            raise self.damaged(error) from None

    @contextmanager
    def _faults(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise JudgeError(f"cannot use the run {self.folder}: {error}") from error
        except sqlite3.DatabaseError as error:
            raise self.damaged(error) from None


class UnstoredRun(Run):
    """A run in memory. It has no folder, and keeps no answers."""

    is_stored = False

    def __init__(self) -> None:
        super().__init__(os.devnull, "create")

    def __enter__(self) -> Self:
        self._database = Database(None)
        self._cleanup.callback(self._database.close)
        self._upgrade(0)
        return self
