"""The TCSExam Index: attempts are averaged within a task, then tasks within a track.

Whatever is missing makes a mean null. It is never filled in with 0.
"""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from tcsexam_fast._runs.notes import Ruling

WEIGHTS = {"theorem": 30, "solver": 30, "construction": 30, "open": 10}
VALID = "valid"


@dataclass(frozen=True, slots=True)
class Attempt:
    """One model's one try at one task."""

    model: str
    track: str
    task: str
    attempt: str
    status: str
    """`valid`, or else why there is no score: `judge_failed`, `not_finished`, `trial_failed`."""
    score: float | None
    provisional: bool = False
    ruling: Ruling | None = None
    """A reviewer's last."""
    is_adopted: bool = True
    """False if it is excluded, or was lost and has been replaced. It then enters no mean."""


@dataclass(frozen=True, slots=True)
class Coverage:
    valid_tasks: int
    expected_tasks: int


@dataclass(frozen=True, slots=True)
class ModelScore:
    """A model's four track means and its Index."""

    model: str
    theorem: float | None
    solver: float | None
    construction: float | None
    open: float | None
    index: float | None
    status: Literal["complete", "provisional", "incomplete"]
    coverage: dict[str, Coverage]
    issues: tuple[str, ...]


def index_of(means: Mapping[str, float | None]) -> float | None:
    terms = [
        weight * mean for track, weight in WEIGHTS.items() if (mean := means[track]) is not None
    ]
    return sum(terms) if len(terms) == len(WEIGHTS) else None


def model_scores(
    attempts: Iterable[Attempt],
    tasks: Sequence[tuple[str, str]],
    attempts_per_task: Mapping[str, int],
) -> tuple[ModelScore, ...]:
    """`tasks` has the track and the id of each task of the suite."""
    by_model = defaultdict(list)
    for attempt in attempts:
        if attempt.is_adopted:
            by_model[attempt.model].append(attempt)
    return tuple(
        _model_score(model, by_model[model], tasks, planned)
        for model, planned in attempts_per_task.items()
    )


def _model_score(
    model: str, attempts: list[Attempt], tasks: Sequence[tuple[str, str]], planned: int
) -> ModelScore:
    issues = set()
    scores = defaultdict(list)
    for attempt in attempts:
        if attempt.provisional:
            issues.add(f"{attempt.track}/{attempt.task}: provisional attempt")
        if attempt.score is None:
            issues.add(f"{attempt.track}/{attempt.task}: {attempt.status}")
        else:
            scores[attempt.task].append(attempt.score)

    task_means: dict[str, list[float]] = {track: [] for track in WEIGHTS}
    for track, task in tasks:
        if len(scores[task]) == planned:
            task_means[track].append(statistics.mean(scores[task]))
        else:
            issues.add(f"{track}/{task}: {len(scores[task])}/{planned} valid attempts")
    coverage = {
        track: Coverage(len(found), sum(each == track for each, _ in tasks))
        for track, found in task_means.items()
    }
    means = {
        track: statistics.mean(found) if 0 < len(found) == coverage[track].expected_tasks else None
        for track, found in task_means.items()
    }
    index = index_of(means)
    return ModelScore(
        model=model,
        index=index,
        status="incomplete" if index is None else "provisional" if issues else "complete",
        coverage=coverage,
        issues=tuple(sorted(issues)),
        **means,
    )
