"""What other harnesses ask of a track: a score for a model's reply, and a task for Harbor."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.options import CheckOptions, RunOptions
from tcsexam_fast._base.verdict import Status
from tcsexam_fast._native import Cancellation

from .task import Task

# Within the tests/ of an exported task.
HIDDEN_FOLDER = "instances"


@dataclass(frozen=True, slots=True)
class Outcome:
    score: float
    status: Status
    """A solver's is `undecided` if any instance's is, and else its first that is not `ok`."""
    value: int | float | None
    feedback: str
    """Fit to be shown to the model."""
    submission: str
    """The part of the reply that was graded."""
    warnings: tuple[str, ...] = ()
    """For the operator and not for the model, since they may name hidden instances."""

    @property
    def undecided(self) -> bool:
        return self.status == "undecided"

    def details(self) -> dict[str, object]:
        details = {"status": self.status, "value": self.value, "undecided": self.undecided}
        return details | ({"warnings": list(self.warnings)} if self.warnings else {})


class Scorer(Protocol):
    """It can be used from many threads."""

    def of_reply(self, reply: str, cancel: Cancellation | None = None) -> Outcome:
        """Grade the submission that stands in a reply, amid prose or alone."""

    def of_file(self, content: bytes, language: str | None, cancel: Cancellation | None) -> Outcome:
        """Grade a whole file. One with a language is a program."""


@dataclass(frozen=True, slots=True)
class ExportOptions:
    """The arguments of `export_harbor` that only some tracks take."""

    instances: PathLike | None
    anchors: PathLike | None
    public: PathLike | None
    count: int | None
    seed: int | str | None
    size: int | None
    time_limit: float | None
    lean_project: str | None


@dataclass(frozen=True, slots=True)
class Brief:
    """What an exported task tells its agent, and asks of Harbor."""

    statement: str
    handing_in: Sequence[str]
    """Paragraphs."""
    verifier_s: float
    memory_mb: int = 16384
    cpus: int = 4
    has_network: bool = False
    image: str = "tcsexam-fast"
    dockerfile_lines: Sequence[str] = ()
    jobs: int | None = None


@dataclass(frozen=True, slots=True)
class Trial:
    """What an agent left in /app, and how it is to be graded."""

    task: Task
    app: Path
    run: Path
    """Where a run may be stored."""
    running: RunOptions
    checking: CheckOptions
    is_exported: bool


@dataclass(frozen=True, slots=True)
class TrialScore:
    reward: float | None
    provisional: bool
    reason: str
    details: Mapping[str, Any] = field(default_factory=dict)
    """Further fields of `HarborReward`."""


class HarborSide(Protocol):
    """A track's module for Harbor."""

    def export(self, task: Any, folder: Path, options: ExportOptions) -> Brief:
        """Write the track's files into environment/, solution/ and tests/."""

    def score(self, trial: Trial, cancel: Cancellation | None) -> TrialScore: ...
