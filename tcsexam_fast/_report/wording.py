"""How the page and the terminal spell lists and numbers."""

from collections.abc import Sequence

from .results import Metric

METRIC_TITLES: dict[Metric, str] = {
    "index": "Index",
    "track_mean": "Track mean",
    "relative_score": "Relative score",
    "baseline_score": "Baseline score",
}
_MOST_NAMED = 5


def some(items: Sequence[str]) -> str:
    more = f" and {len(items) - _MOST_NAMED} more" if len(items) > _MOST_NAMED else ""
    return "; ".join(items[:_MOST_NAMED]) + more


def number(value: float | None) -> str:
    return "-" if value is None else str(value) if isinstance(value, int) else f"{value:.12g}"


def fixed(value: float | None, places: int = 3) -> str:
    return "-" if value is None else f"{value:.{places}f}"
