"""What a run stores, as JSON. A field added here needs a default, so that older runs still open."""

import platform
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from tcsexam_fast import __version__
from tcsexam_fast._base.verdict import Status
from tcsexam_fast._host import hardware
from tcsexam_fast._host.sandbox import Protection

TrackName = Literal["theorem", "solver", "construction", "open"]
ScoreType = Literal["fixed_reference_relative", "half_baseline_score", "original_task_score"]


@dataclass(frozen=True, slots=True)
class Label:
    """Which grading of a run. Those that `grade` makes have no model, and the first no attempt."""

    task: str
    model: str = ""
    attempt: str = ""

    def __str__(self) -> str:
        return "/".join(filter(None, (self.model, self.task, self.attempt)))


@dataclass(frozen=True, slots=True)
class Record:
    """What became of one instance, witness or Lean file.

    Where an instance gets several passes, times are summed and memory is the most.
    """

    instance: str
    status: Status
    value: int | float | None = None
    """A."""
    reason: str = ""
    exact: str | None = None
    baseline: int | float | None = None
    """B; None where the baseline has no valid answer."""
    best_known: int | float | None = None
    """K."""
    baseline_score: float | None = None
    limit_s: float = 0.0
    wall_s: float = 0.0
    cpu_s: float = 0.0
    peak_mb: float = 0.0
    exit_code: int | None = None
    signal: int | None = None
    stderr: str = ""
    """The end of standard error."""
    lost_s: float = 0.0
    """The part of `wall_s` in which its cores went to others."""
    seed: int = 1
    """What a solver found in TCSEXAM_SEED."""


@dataclass(frozen=True, slots=True)
class Flag:
    """A result that deserves a second look."""

    kind: Literal[
        "record_broken",
        "beats_best_known",
        "conjecture_solved",
        "far_above_reference",
        "near_limit",
        "stored_answer",
        "instance_hash",
        "worse_relabelled",
        "hidden_channel",
        "trial_error",
    ]
    instance: str
    evidence: str


@dataclass(frozen=True, slots=True)
class UsedImage:
    path: str
    name: str
    digest: str
    """Of its configuration; of a root folder, of its files' names, sizes and times."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Setup:
    """The circumstances in which a grading began. The fields from `instances` on are a solver's."""

    track: str
    task: str
    """The id of a bundled or upstream task, or the path of its folder."""
    submission: str
    protection: Protection
    version: str = __version__
    python: str = field(default_factory=platform.python_version)
    started: str = field(default_factory=lambda: time.strftime("%Y-%m-%dT%H:%M:%S%z"))
    machine: dict[str, str | int] = field(default_factory=hardware.description)
    instances: str | None = None
    """The folder; None where they were generated from the public seed."""
    num_instances: int = 1
    direction: Literal["min", "max"] | None = None
    kind: Literal["objective", "solve"] | None = None
    limit_s: float | None = None
    cores: int | None = None
    memory_mb: int | None = None
    image: UsedImage | None = None
    mounts: tuple[str, ...] = ()
    """Each as HOST:INSIDE."""
    solver_python: str | None = None
    """None for the judge's own."""
    seed: int = 1
    run_format: int = 1
    """The format that the run had then. The store sets it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Summary:
    """A finished grading. A score is None if it lacks an input or the judge failed."""

    score: float | None
    """What enters the Index."""
    score_type: ScoreType
    budget: float
    baseline_score: float | None = None
    reward: float | None = None
    reward_clipped: float | None = None
    relative_score: float | None = None
    milestone: str | None = None
    provisional: bool = False
    build_log: str = ""
    warnings: tuple[str, ...] = ()
    unofficial: tuple[str, ...] = ()
    flags: tuple[Flag, ...] = ()


@dataclass(frozen=True, slots=True)
class ExamPlan:
    """What an exam set out to grade. Whatever it lists and the run lacks is missing work."""

    suite: str
    tasks: tuple[tuple[str, str], ...]
    """The track and the id of each."""
    attempts_per_task: dict[str, int]
    """For each model."""
    solver_protocol: str
    solver_reference_id: str
    upstream: str | None = None
    lean_project: str | None = None
    upstream_commit: str | None = None
    min_attempts: dict[str, int] = field(default_factory=dict)
    """For each model, as many as its Harbor jobs were set to make."""
    lost: tuple[tuple[Label, str], ...] = ()
    """The trials that left nothing to grade, each with the cause."""


def path_text(path: Path) -> str:
    """A path as JSON can hold it."""
    return bytes(path.absolute()).decode(errors="backslashreplace")
