"""What the tracks share whose submissions are files to check, and not programs to run."""

from __future__ import annotations

import abc
import stat
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from tcsexam_fast._base import trees
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._catalogue.task import Task
from tcsexam_fast._catalogue.track import Attempt, Auditor, ExamContext, Finding, Recheck
from tcsexam_fast._verify.lean.task import is_lean_name

if TYPE_CHECKING:
    from tcsexam_fast._runs.store import Run, StoredGrading


class FileTrack(abc.ABC):
    @abc.abstractmethod
    def wrong_kind(self, task_id: str, name: str, upstream: PathLike | None) -> str | None:
        """Why a file of this name is invalid unread, if it is."""

    @abc.abstractmethod
    def departures(self, name: str, of_hosts: Sequence[str]) -> tuple[str, ...]:
        """From the official protocol, if this file counts and the hosts fall short as given."""

    def statement(self, task: Task, time_limit: float | None) -> str:
        return task.statement()

    def submission_in(self, app: Path) -> list[Path]:
        """`Task/Basic.lean`, or else the Lean files at the top, or else all files there."""
        proof = app / "Task" / "Basic.lean"
        if trees.is_readable(stat.S_IFDIR, proof.parent) and trees.is_readable(stat.S_IFREG, proof):
            return [proof]
        files = [
            path for path in trees.visible_entries(app) if trees.is_readable(stat.S_IFREG, path)
        ]
        return [path for path in files if is_lean_name(path.name)] or files

    def admit(self, task: str, track: str, apps: list[Path], exam: ExamContext) -> list[Attempt]:
        from .file_attempt import FileAttempt

        return [FileAttempt(self, task, track, app, self.submission_in(app), exam) for app in apps]

    def recheck(self, run: Run, stored: StoredGrading, exam: ExamContext) -> Recheck:
        from .file_attempt import FileGrading

        return FileGrading(self, run, stored, exam)

    def auditor(self, run: Run, stored: StoredGrading, exam: ExamContext) -> Auditor:
        from .file_attempt import FileGrading

        return FileGrading(self, run, stored, exam)

    def diagnose(self, task: Task, exam: ExamContext) -> list[Finding]:
        """A construction needs Lean only for a Lean file, and that needs upstream's folder."""
        from tcsexam_fast._verify.lean import task as lean
        from tcsexam_fast._verify.lean.diagnosis import diagnose

        upstream = exam.checking.upstream
        found = (
            task
            if isinstance(task, lean.LeanTask)
            else upstream and lean.in_checkout(upstream, task.id)
        )
        if not found:
            return [Finding("witnesses", "need no tool")]
        return diagnose(found, exam.checking.lean_project)
