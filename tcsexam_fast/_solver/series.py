"""One solver at several time limits, and with several seeds at each.

Each pair of a limit and a seed is an ordinary grading, and they share one run. That of the longest
limit and the first seed has the label that a single grading has.
"""

import statistics
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.options import RunOptions
from tcsexam_fast._runs.entries import Label
from tcsexam_fast._runs.store import StoredGrading
from tcsexam_fast._verify.answers.task import SolverTask

MAX_GRADINGS = 1000
SCORES = ("baseline_score", "reward", "reward_clipped", "relative_score")


@dataclass(frozen=True, slots=True)
class Series:
    limits_s: tuple[float, ...]
    """The longest first."""
    repeats: int = 1

    def steps(self, task: str) -> Iterator[tuple[Label, float, int]]:
        """The label, the limit and the seed of each grading."""
        for seed in range(1, self.repeats + 1):
            for limit_s in self.limits_s:
                is_first = (seed, limit_s) == (1, self.limits_s[0])
                name = "" if is_first else f"{str(limit_s).removesuffix('.0')}s-seed{seed}"
                yield Label(task, attempt=name), limit_s, seed


@dataclass(frozen=True, slots=True)
class Spread:
    """Of one score over the repeats."""

    values: tuple[float, ...]
    """In the order of their seeds."""
    low: float
    high: float
    deviation: float
    """The sample's standard deviation."""


@dataclass(frozen=True, slots=True)
class Point:
    """The mean scores at one time limit. One is None if any repeat lacks it."""

    time_limit: float
    baseline_score: float | None
    reward: float | None
    reward_clipped: float | None
    relative_score: float | None
    provisional: bool
    spread: dict[str, Spread]


def series_of(
    task: SolverTask, keywords: Mapping[str, Any], repeats: int
) -> tuple[RunOptions, Series]:
    """The options have the longest of the limits."""
    given = keywords.get("time_limit")
    limits: list[Any] = (
        list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    )
    if not limits:
        raise InputError("time_limit is an empty list")
    if not isinstance(repeats, int) or isinstance(repeats, bool) or repeats < 1:
        raise InputError(f"repeats must be a whole number of at least 1, not {repeats!r}")
    if len(limits) * repeats > MAX_GRADINGS:
        raise InputError(f"the repeats at all time limits must be at most {MAX_GRADINGS} together")
    limits_s = sorted({task.limit_in_force_s(each) for each in limits}, reverse=True)
    longest = None if given is None else limits_s[0]
    return RunOptions(**{**keywords, "time_limit": longest}), Series(tuple(limits_s), repeats)


def at_longest_limit(gradings: Sequence[StoredGrading]) -> list[StoredGrading]:
    return _at(gradings, max(each.setup.limit_s or 0 for each in gradings))


def curve_of(gradings: Sequence[StoredGrading]) -> tuple[Point, ...]:
    """The shortest limit first."""
    limits_s = sorted({each.setup.limit_s or 0 for each in gradings})
    return tuple(_point(limit_s, _at(gradings, limit_s)) for limit_s in limits_s)


def _at(gradings: Sequence[StoredGrading], limit_s: float) -> list[StoredGrading]:
    alike = (each for each in gradings if each.setup.limit_s == limit_s)
    return sorted(alike, key=lambda each: each.setup.seed)


def _point(limit_s: float, repeats: Sequence[StoredGrading]) -> Point:
    means: dict[str, float | None] = dict.fromkeys(SCORES)
    spread = {}
    for name in SCORES:
        found = (getattr(each.summary, name, None) for each in repeats)
        values = tuple(value for value in found if value is not None)
        if len(values) == len(repeats):
            means[name] = statistics.mean(values) if len(values) > 1 else values[0]
            if len(values) > 1:
                spread[name] = Spread(values, min(values), max(values), statistics.stdev(values))
    provisional = any(each.summary and each.summary.provisional for each in repeats)
    return Point(limit_s, **means, provisional=provisional, spread=spread)
