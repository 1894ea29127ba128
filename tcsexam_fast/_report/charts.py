"""Line charts: score against time limit, and the cactus plot of a task of kind `solve`."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from tcsexam_fast._solver.series import Point, curve_of

from .boards import Entrant
from .reading import Graded

Item = TypeVar("Item")

_MAX_LINES = 8
_MAX_POINTS = 100
_MAX_TICKS = 8
_LEFT, _RIGHT, _TOP, _BOTTOM = 60, 620, 12, 212
_MIN_SECONDS = 0.001
_METRICS = ("relative_score", "reward", "baseline_score")

Mark = tuple[float, float, float, float]
"""x and y, and the two ends of a bar through it."""


@dataclass(frozen=True, slots=True)
class Line:
    name: str
    path: str
    marks: str


@dataclass(frozen=True, slots=True)
class Chart:
    title: str
    x_title: str
    y_title: str
    x_ticks: list[tuple[int, str]]
    y_ticks: list[tuple[int, str]]
    lines: list[Line]
    num_lines: int


def score_against_time(entrants: Sequence[Entrant]) -> Chart | None:
    """For the runs of `grade` that have several time limits. A bar is the range of the repeats."""
    curves = {
        each.name: curve
        for each in entrants
        if not each.run.plan and len(curve := curve_of([g.stored for g in each.gradings])) > 1
    }
    points = [point for curve in curves.values() for point in curve]
    metric = next((m for m in _METRICS if any(getattr(p, m) is not None for p in points)), None)
    if metric is None:
        return None

    def mark(point: Point) -> Mark:
        score, spread = getattr(point, metric), point.spread.get(metric)
        low, high = (spread.low, spread.high) if spread else (score, score)
        return point.time_limit, score, low, high

    lines = {
        name: [mark(point) for point in curve if getattr(point, metric) is not None]
        for name, curve in curves.items()
    }
    limits = sorted({point.time_limit for point in points})
    scores = [score for marks in lines.values() for each in marks for score in each[1:]]
    return _chart(
        ("Score against time", "Time limit in seconds", metric.replace("_", " ").capitalize()),
        lines,
        (picks(limits, _MAX_TICKS), math.log),
        (_round_ticks(min(scores), max(scores)), float),
    )


def cactus(gradings: Sequence[tuple[str, Graded]]) -> Chart | None:
    """A point says that so many instances were each solved within that time."""
    lines: dict[str, list[Mark]] = {}
    for name, graded in gradings:
        if graded.stored.setup.kind == "solve" and not graded.is_shorter:
            times = sorted(max(r.wall_s, _MIN_SECONDS) for r in graded.records if r.status == "ok")
            marks = [(float(count), time, time, time) for count, time in enumerate(times, 1)]
            lines[name] = picks(marks, _MAX_POINTS)
    if not (times := [mark[1] for marks in lines.values() for mark in marks]):
        return None
    decades = range(math.floor(math.log10(min(times))), math.floor(math.log10(max(times))) + 2)
    counts = _round_ticks(0, max(graded.stored.setup.num_instances for _, graded in gradings))
    return _chart(
        ("Cactus plot", "Instances solved", "Seconds"),
        lines,
        ([count for count in counts if count.is_integer()], float),
        ([10.0**decade for decade in decades], math.log),
    )


Axis = tuple[list[float], Callable[[float], float]]
"""Its ticks, of which the first and the last are its ends, and its scale."""


def _chart(titles: tuple[str, str, str], lines: dict[str, list[Mark]], x: Axis, y: Axis) -> Chart:
    def placed(value: float, axis: Axis, start: int, end: int) -> int:
        ticks, scale = axis
        share = (scale(value) - scale(ticks[0])) / (scale(ticks[-1]) - scale(ticks[0]) or 1)
        return round(start + share * (end - start))

    def line(name: str) -> Line:
        marks = [
            (placed(first, x, _LEFT, _RIGHT), *(placed(each, y, _BOTTOM, _TOP) for each in others))
            for first, *others in lines[name]
        ]
        path = "L".join(f"{across} {up}" for across, up, _, _ in marks)
        bars = "".join(f"M{across} {low}V{high}" for across, _, low, high in marks)
        return Line(name, path and f"M{path}", bars)

    return Chart(
        *titles,
        [(placed(tick, x, _LEFT, _RIGHT), f"{tick:g}") for tick in x[0]],
        [(placed(tick, y, _BOTTOM, _TOP), f"{tick:g}") for tick in y[0]],
        [line(name) for name in list(lines)[:_MAX_LINES]],
        len(lines),
    )


def _round_ticks(low: float, high: float) -> list[float]:
    span = max(high - low, 1e-4 * max(abs(low), abs(high))) or 1
    unit = 10.0 ** math.floor(math.log10(span / 5))
    step = next(unit * each for each in (1, 2, 5, 10) if unit * each * 5 >= span)
    first = math.floor(low / step)
    return [at * step for at in range(first, max(math.ceil(high / step), first + 1) + 1)]


def picks(items: list[Item], most: int) -> list[Item]:
    """Evenly spaced, with the first and the last."""
    if len(items) <= most:
        return items
    return [items[at * (len(items) - 1) // (most - 1)] for at in range(most)]
