"""What differs among solver, construction and Lean tasks. No other code asks which one it has.

The tracks lie in `_tracks`, above everything that they use. The registry here knows them only by
the names of their folders, in each of which `track.py` defines `TRACK`.
"""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.options import CheckOptions, RunOptions
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._native import Cancellation

from .task import Task

if TYPE_CHECKING:  # A single check has no time to import these.
    from tcsexam_fast._base.progress import Progress
    from tcsexam_fast._host.executor import Executor, Job
    from tcsexam_fast._runs.entries import Flag, Label, Summary
    from tcsexam_fast._runs.place import Place
    from tcsexam_fast._runs.store import Run, StoredGrading

    from .harness import HarborSide, Scorer

_FOLDERS = ("lean", "solver", "construction")


class Request(NamedTuple):
    """What a check is made on. For `check_many`, `submission` holds many."""

    submission: Any
    instance: Any = None
    params: Mapping[str, object] | None = None
    plot: PathLike | None = None


class ExamContext(NamedTuple):
    """The circumstances of an exam, or of checking a run again."""

    executor: Executor
    suite: str | None
    """None for the run of a single grading."""
    running: RunOptions
    checking: CheckOptions
    place: Place


@dataclass(frozen=True, slots=True)
class Finding:
    """What a trial showed of a task, or of this host's fitness for it."""

    subject: str
    text: str
    outcome: Literal["ok", "skipped", "doubtful", "failed"] = "ok"


class Vetted(NamedTuple):
    findings: list[Finding]
    formal: str = ""
    """A formal statement with every definition beneath it."""
    prose: str = ""
    """What that should say."""


class Attempt(Protocol):
    """A submission that was admitted, and is yet to be graded."""

    @property
    def identity(self) -> Mapping[str, str]:
        """A digest of each input that must be unchanged for a run to be resumed."""

    @property
    def reference_id(self) -> str | None:
        """Of the fixed reference that it is scored against."""

    def begin(self, run: Run, label: Label) -> None:
        """Enter it in the run, or find how far it has come there."""

    def steps(self) -> int:
        """How many steps of progress are left."""

    def max_seconds(self) -> float:
        """The most that they can take, without the time for checking answers."""

    def preflight(self, upstream: PathLike | None) -> Finding | None:
        """A short trial of this host, which holds for all attempts at the task."""

    def complete(self, progress: Progress, doubts: Sequence[str] = ()) -> Summary:
        """`doubts` are what a preflight found."""


class Recheck(Protocol):
    def complete(self) -> list[str]:
        """Replace the verdicts and scores. Return why some verdicts had to stay as they were."""


class Auditor(Protocol):
    """Of one finished grading."""

    def flags(self, num_relabelled: int) -> Iterable[Flag]:
        """What a program can see to be suspect. It may run the submission on so many instances."""

    def copy_submission(self, folder: Path) -> None:
        """Into a new folder. Raises InputError if it is no longer what was graded."""


class Track(Protocol):
    @property
    def names(self) -> tuple[str, ...]:
        """As suites and the Index call it."""

    @property
    def task_type(self) -> type[Task]: ...

    @property
    def has_toml(self) -> bool:
        """Whether a task.toml can define one of its tasks."""

    def further_names(self, upstream: PathLike | None) -> Iterable[str]:
        """The names that `named` knows: without `upstream` its own, and else the checkout's."""

    def named(self, name: str, upstream: PathLike | None) -> Task | None:
        """A task that has no bundled folder, such as one of the checkout."""

    def load(self, folder: Path) -> Task | None:
        """A task whose folder has a layout of the track's own, in place of our task.toml."""

    def statement(self, task: Any, time_limit: float | None) -> str: ...

    def check(
        self, task: Any, request: Request, options: CheckOptions, cancel: Cancellation | None
    ) -> Verdict: ...

    def check_many(
        self, task: Any, request: Request, options: CheckOptions, cancel: Cancellation | None
    ) -> list[Verdict]: ...

    def check_each(
        self, task: Any, request: Request, options: CheckOptions, cancel: Cancellation | None
    ) -> list[Verdict]:
        """Like `check`, but with a verdict on each object where a file may hold several."""

    def check_job(
        self, task: Any, request: Request, options: CheckOptions
    ) -> Job[tuple[Verdict, float]]:
        """The same check, as an executor takes it. It gives its seconds too."""

    def submission_in(self, app: Path) -> list[Path]:
        """What is to be graded of the folder that a model left; nothing if it has no such thing."""

    def admit(self, task: str, track: str, apps: list[Path], exam: ExamContext) -> list[Attempt]:
        """The attempts at the task with this id or folder. Refuses what cannot be graded."""

    def recheck(self, run: Run, stored: StoredGrading, exam: ExamContext) -> Recheck:
        """Refuses data that is not the run's, before anything changes."""

    def diagnose(self, task: Any, exam: ExamContext) -> list[Finding]:
        """Whether this host has what the task needs."""

    def vet(self, task: Any, exam: ExamContext) -> Vetted:
        """Whether the task itself is sound. Raises JudgeError if this host cannot tell."""

    def auditor(self, run: Run, stored: StoredGrading, exam: ExamContext) -> Auditor: ...

    def scorer(self, address: PathLike, task: Any, options: Mapping[str, Any]) -> Scorer:
        """For the adapters. Refuses a wrong option at once."""

    def harbor(self) -> HarborSide: ...


@functools.cache
def tracks() -> tuple[Track, ...]:
    return tuple(import_module(f"tcsexam_fast._tracks.{name}.track").TRACK for name in _FOLDERS)


def track_named(name: str) -> Track:
    return next(track for track in tracks() if name in track.names)


def track_of(task: Task) -> Track:
    return _of_type(type(task))


@functools.cache
def _of_type(kind: type[Task]) -> Track:
    return next(track for track in tracks() if issubclass(kind, track.task_type))
