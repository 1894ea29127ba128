"""What `report` returns. The JSON export has the same fields."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Metric = Literal["index", "track_mean", "relative_score", "baseline_score"]
METRIC_TITLES: dict[Metric, str] = {
    "index": "Index",
    "track_mean": "Track mean",
    "relative_score": "Relative score",
    "baseline_score": "Baseline score",
}
Interval = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Standing:
    """A model in one run of `exam`, or the solver of one run of `grade`."""

    name: str
    run: str
    rank: int | None
    """Equal scores share a rank."""
    score: float | None
    """In the leaderboard's metric. None if work is missing or the judge failed."""
    interval: Interval | None
    """The central 95% of the score over resampled tasks, or instances."""
    tracks: dict[str, float | None]
    """The mean of each track of the suite."""
    status: Literal["complete", "provisional", "incomplete"]
    issues: tuple[str, ...]
    unofficial: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Leaderboard:
    """Results that were reached under the same conditions, the best first."""

    title: str
    metric: Metric
    standings: tuple[Standing, ...]


@dataclass(frozen=True, slots=True)
class Comparison:
    """How far two leaderboards put the models that have a score on both in the same order."""

    first: str
    second: str
    models: tuple[str, ...]
    agreeing_pairs: int
    pairs: int
    spearman: float | None
    """None if either leaderboard has all of them tied."""


@dataclass(frozen=True, slots=True)
class Report:
    """The files that were written, and the figures at the top of the page."""

    page: Path
    exports: tuple[Path, ...]
    leaderboards: tuple[Leaderboard, ...]
    comparisons: tuple[Comparison, ...]
    notes: tuple[str, ...]
    """Why runs were kept apart, and how those that were put together differ."""
