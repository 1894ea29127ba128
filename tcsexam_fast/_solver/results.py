"""What `grade` returns. A run stores the same fields."""

from dataclasses import dataclass
from pathlib import Path

from .._sandbox import Protection
from .._verdict import Status


@dataclass(frozen=True, slots=True)
class Record:
    """What became of one instance. With several passes, times are summed and memory is the most."""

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


@dataclass(frozen=True, slots=True)
class Grading:
    """One solver on one instance set. A score is None if it lacks an input or the judge failed."""

    task: str
    baseline_score: float | None
    reward: float | None
    reward_clipped: float | None
    relative_score: float | None
    provisional: bool
    """Some answer is `undecided` and counted 0; a larger budget may raise the scores."""
    build_log: str
    """Its end."""
    warnings: tuple[str, ...]
    unofficial: tuple[str, ...]
    """Each way in which the run departs from the task's official conditions."""
    protection: Protection
    run: Path
    records: tuple[Record, ...]
