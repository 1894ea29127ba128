"""Each solver against the baseline, and its time and memory against the limits.

A chart has a bounded number of marks, drawn as one SVG path for each colour. While the instances
fit, each has its own bar, at the same place in every row. Beyond that the bars are evenly spaced
picks from the sorted results, the worst and the best among them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from tcsexam_fast._runs.entries import Record

from .boards import Board, Entrant
from .charts import Chart, cactus, picks
from .reading import Graded

Outcome = Literal["failed", "worse", "equal", "better", "unknown"]

# What one board may spend, shared evenly among its tasks.
_MAX_ROWS = 600
_MAX_TABLE_CELLS = 6000

_SCORES = ("baseline_score", "reward", "relative_score")
_MAX_BARS = 100
_BAR_PITCH = 10
_HALF_HEIGHT = 50
_MIN_HEIGHT = 3
_METER_STEPS = 100


@dataclass(frozen=True, slots=True)
class Meter:
    """What the runs used of a limit."""

    used: float
    """By the run that came closest."""
    limit: float
    marks: str


@dataclass(frozen=True, slots=True)
class SolverRow:
    name: str
    graded: Graded
    counts: Counter[Outcome]
    bars: dict[Outcome, str]
    time: Meter | None
    memory: Meter | None
    listed: list[Record | None]
    """The records of the instances in the task's table."""


@dataclass(frozen=True, slots=True)
class SolverTaskView:
    task: str
    rows: list[SolverRow]
    num_rows: int
    scores: list[str]
    """The names of those that any row has."""
    num_instances: int
    is_sorted: bool
    chart_width: int
    scale: float
    """The difference from the baseline that a bar of full height stands for."""
    listed: list[Record]
    """A record with B and K for each instance in the table."""
    cactus: Chart | None


def solver_views(board: Board, entrants: Sequence[Entrant]) -> list[SolverTaskView]:
    """`entrants` are the board's, in the order of its leaderboard."""
    by_task = defaultdict(list)
    for entrant in entrants:
        is_single = len(entrant.gradings) == len(entrant.by_task())
        solvers = [each for each in entrant.gradings if each.stored.setup.track == "solver"]
        if not board.plan:
            solvers.sort(key=lambda g: (-(g.stored.setup.limit_s or 0), g.stored.setup.seed))
        for graded in solvers:
            setup, attempt = graded.stored.setup, graded.stored.label.attempt
            which = f" #{attempt}" if board.plan else f" ({setup.limit_s:g} s, seed {setup.seed})"
            by_task[graded.task].append((entrant.name + which * (not is_single), graded))
    return [_view(task, by_task[task], len(by_task)) for task in sorted(by_task)]


def outcome_of(record: Record) -> Outcome:
    if record.baseline_score is None:
        return "unknown"
    if record.status != "ok":
        return "failed"
    score = record.baseline_score
    return "better" if score > 1 else "worse" if score < 1 else "equal"


def _view(task: str, gradings: list[tuple[str, Graded]], num_tasks: int) -> SolverTaskView:
    shown = gradings[: max(1, _MAX_ROWS // num_tasks)]
    anchored: dict[str, Record] = {}
    scale = 0.0
    for _, graded in shown:
        for record in graded.records:
            if record.baseline is not None or record.instance not in anchored:
                anchored[record.instance] = record
            if record.status == "ok":
                scale = max(scale, abs(_lead(record)))
    keys = sorted(anchored)
    listed = keys[: min(_MAX_BARS, _MAX_TABLE_CELLS // num_tasks // len(shown))]
    return SolverTaskView(
        task=task,
        rows=[_row(name, graded, keys, listed, scale or 1) for name, graded in shown],
        num_rows=len(gradings),
        scores=[name for name in _SCORES if any(_has(graded, name) for _, graded in shown)],
        num_instances=shown[0][1].stored.setup.num_instances,
        is_sorted=len(keys) > _MAX_BARS,
        chart_width=_BAR_PITCH * max(1, min(len(keys), _MAX_BARS)),
        scale=scale,
        listed=[anchored[key] for key in listed],
        cactus=cactus(shown),
    )


def _row(name: str, graded: Graded, keys: list[str], listed: list[str], scale: float) -> SolverRow:
    by_key = {record.instance: record for record in graded.records}
    charted = map(by_key.get, keys) if len(keys) <= _MAX_BARS else _picks(graded.records)
    ran = [record for record in graded.records if record.limit_s > 0]
    memory_mb = graded.stored.setup.memory_mb
    return SolverRow(
        name=name,
        graded=graded,
        counts=Counter(map(outcome_of, graded.records)),
        bars=_bars(charted, scale),
        time=_meter([(record.wall_s, record.limit_s) for record in ran]),
        memory=_meter([(record.peak_mb, memory_mb) for record in ran]) if memory_mb else None,
        listed=[by_key.get(key) for key in listed],
    )


def _has(graded: Graded, score_name: str) -> bool:
    return getattr(graded.stored.summary, score_name, None) is not None


def _lead(record: Record) -> float:
    return 0.0 if record.baseline_score is None else record.baseline_score - 1


def _picks(records: Sequence[Record]) -> list[Record]:
    ordered = sorted(records, key=lambda record: (record.status == "ok", _lead(record)))
    return picks(ordered, _MAX_BARS)


def _bars(records: Iterable[Record | None], scale: float) -> dict[Outcome, str]:
    """Vertical strokes from the baseline's line at y = 0. Up is better, and y grows downwards."""
    paths: dict[Outcome, str] = defaultdict(str)
    for position, record in enumerate(records):
        if record is None:
            continue
        outcome = outcome_of(record)
        height = max(_MIN_HEIGHT, round(_HALF_HEIGHT * abs(_lead(record)) / scale))
        start, length = {
            "better": (0, -height),
            "worse": (0, height),
            "equal": (-_MIN_HEIGHT, 2 * _MIN_HEIGHT),
            "failed": (0, _HALF_HEIGHT),
            "unknown": (-_HALF_HEIGHT, 2 * _HALF_HEIGHT),
        }[outcome]
        paths[outcome] += f"M{position * _BAR_PITCH + _BAR_PITCH // 2} {start}v{length}"
    return paths


def _meter(uses: Sequence[tuple[float, float]]) -> Meter | None:
    if not uses:
        return None
    steps = {round(_METER_STEPS * min(used / limit, 1)) for used, limit in uses}
    used, limit = max(uses, key=lambda use: use[0] / use[1])
    return Meter(used, limit, "".join(f"M{step} 0v1" for step in sorted(steps)))
