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
    """One more than the number of those that lead it beyond noise, so ties share a rank."""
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
class PublishedModel:
    """A row of upstream's own table."""

    name: str
    index: float
    interval: Interval | None
    """None unless the checkout has the scores of its attempts too."""
    status: str


@dataclass(frozen=True, slots=True)
class Row:
    """A model of the user's, with all that must be cited beside its Index."""

    name: str
    run: str
    index: float | None
    interval: Interval | None
    is_comparable: bool
    """With upstream's table."""
    reasons: tuple[str, ...]
    """Why it is not."""
    upstream_commit: str | None
    images: dict[str, str]
    """The digest for each task."""
    reference_id: str
    protocol: str
    models: tuple[str, ...]
    """As Harbor was given them."""
    agents: tuple[str, ...]
    """Each with its version."""


@dataclass(frozen=True, slots=True)
class Publication:
    """A leaderboard of one of upstream's suites, beside the models that upstream has published."""

    leaderboard: str
    source: str | None
    """The table's path within the checkout. None if there is none."""
    published: tuple[PublishedModel, ...]
    rows: tuple[Row, ...]


@dataclass(frozen=True, slots=True)
class Report:
    """The files that were written, and the figures at the top of the page."""

    page: Path
    exports: tuple[Path, ...]
    leaderboards: tuple[Leaderboard, ...]
    comparisons: tuple[Comparison, ...]
    notes: tuple[str, ...]
    """Why runs were kept apart, and how those that were put together differ."""
    publications: tuple[Publication, ...] = ()
