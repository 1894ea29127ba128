"""`compare`: runs solvers in turn on the same instances, and says whether one is better."""

import functools
import os
import statistics
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from typing import Any, Unpack

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike, is_path
from tcsexam_fast._base.options import RunOptions, SeriesKeywords, with_keywords_of
from tcsexam_fast._base.places import RUN_FILE
from tcsexam_fast._base.progress import progress_bar
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._cluster import executor_for
from tcsexam_fast._native import Cancellation
from tcsexam_fast._runs.entries import Record
from tcsexam_fast._runs.store import ENVIRONMENT_INPUT, SUBMISSION_INPUT, Run
from tcsexam_fast._verify.answers.task import (
    Difficulty,
    ScoringRules,
    SolverTask,
    find_solver_task,
    gain,
)

from .anchors import Anchors
from .grade_many import Batch, Sets
from .instances import Member
from .plan import public_set_of
from .results import Grading, judge_fault, read_grading
from .scores import instance_baseline_score, scored_value
from .series import at_longest_limit, series_of
from .source import require_language, submission_of
from .stored import stored_evidence

_DEFAULT_COUNT = 12  # The public set has six, and there one tie rules out a winner.


@dataclass(frozen=True, slots=True)
class Pair:
    """Two solvers, seen from the first."""

    first: str
    second: str
    wins: int
    ties: int
    losses: int
    """Instances, by their values. With repeats, by which is ahead in more of them."""
    difference: float
    """In `baseline_score`."""
    interval: tuple[float, float] | None
    """Holds the difference with 95% confidence. None with fewer than six paired runs."""
    winner: str | None
    """None if the difference is within noise."""


@dataclass(frozen=True, slots=True)
class Comparison:
    task: str
    winner: str | None
    """The solver that beats each other one beyond noise, if there is one."""
    pairs: tuple[Pair, ...]
    """Empty if the judge failed on any solver."""
    notes: tuple[str, ...]
    gradings: dict[str, Grading]
    """By the solvers' names, in the order given."""


@dataclass(frozen=True, slots=True)
class _Entrant:
    grading: Grading
    members: list[Member]
    repeats: list[list[Record]]
    """At the longest time limit."""
    conditions: dict[str, object]
    program: tuple[str | None, ...]
    """Equal for the same solver in the same environment."""


@with_keywords_of(RunOptions)
def compare(
    task: PathLike,
    solvers: Iterable[bytes | PathLike],
    *,
    language: str | None = None,
    count: int | None = None,
    seed: int | str | None = None,
    size: int | None = None,
    difficulty: Difficulty | None = None,
    repeats: int = 1,
    out: PathLike | None = None,
    progress: bool = False,
    cancel: Cancellation | None = None,
    **keywords: Unpack[SeriesKeywords],
) -> Comparison:
    """Compare two or more solvers, each given as `grade` takes it or as a stored run of `grade`.

    Beside a stored run, a solver gets that run's instances and time limit. The other arguments are
    those of `grade_many`. docs/comparing.md has the method.
    """
    found = find_solver_task(task)
    given = [] if is_path(solvers) or isinstance(solvers, bytes) else list(solvers)
    if len(given) < 2:
        raise InputError("a comparison needs a list of two or more solvers or runs")
    require_language(language)
    names, sets, asked = _names(given), Sets(count, seed, size, difficulty), dict(keywords)
    entrants: dict[str, _Entrant] = {}
    with ExitStack() as held:
        runs = {
            name: held.enter_context(Run(each, "read"))
            for name, each in zip(names, given, strict=True)
            if not isinstance(each, bytes)
            and is_path(each)
            and os.path.isfile(Path(each, RUN_FILE))
        }
        entrants |= {name: _entrant(found, run) for name, run in runs.items()}
        _require_alike(entrants)
        if fresh := {n: each for n, each in zip(names, given, strict=True) if n not in runs}:
            options, series = series_of(found, asked, repeats)
            executor = held.enter_context(executor_for(options, cancel))
            for run in list(runs.values())[:1]:
                stored = at_longest_limit(run.gradings())[0]
                if asked.get("instances") is None and not sets.is_seeded:
                    folder = stored.setup.instances or public_set_of(found, run, stored, executor)
                    asked["instances"] = folder
                asked["time_limit"] = asked.get("time_limit") or stored.setup.limit_s
                options, series = series_of(found, asked, repeats)
            if not runs and options.instances is None and count is None:
                sets = replace(sets, count=_DEFAULT_COUNT)
            submissions = [
                submission_of(found, each, language, executor) for each in fresh.values()
            ]
            shown = functools.partial(progress_bar, shown=progress)
            batch = Batch(executor, found, submissions, options, series, sets, out, shown)
            conditions = batch.plan.conditions
            planned = _conditions(batch.plan.instances.members, conditions)
            for name, entrant in entrants.items():
                _require_equal(name, entrant.conditions, next(iter(fresh)), planned)
            graded = held.enter_context(batch.interleaved())
            entrants |= {
                name: _entrant(found, run) for name, run in zip(fresh, graded, strict=True)
            }
    return _comparison(found, {name: entrants[name] for name in names}, has_stored=bool(runs))


def _names(given: Sequence[bytes | PathLike]) -> list[str]:
    """As they were given. Bytes go by their places, and so does a path that comes twice."""
    names = [os.fspath(each) if isinstance(each, str | os.PathLike) else "solver" for each in given]
    return [
        name if names.count(name) == 1 and name != "solver" else f"{name} #{place}"
        for place, name in enumerate(names, 1)
    ]


def _entrant(task: SolverTask, run: Run) -> _Entrant:
    gradings = run.gradings()
    if run.exam_plan():
        raise InputError(f"{run.folder} is the run of an exam; `report` ranks its models")
    if not gradings or not all(each.summary for each in gradings):
        raise InputError(f"the run {run.folder} is unfinished; resume it with `grade`")
    if (other := gradings[0].label.task) != task.id:
        raise InputError(f"the run {run.folder} is of {other}, and not of {task.id}")
    longest = at_longest_limit(gradings)
    pairs = [stored_evidence(run, each) for each in longest]
    members, identity = [each.member for _, each in pairs[0]], run.identity(longest[0].id)
    setup = longest[0].setup
    return _Entrant(
        read_grading(run),
        members,
        [[record for record, _ in each] for each in pairs],
        _conditions(members, setup),
        (
            identity.get(SUBMISSION_INPUT),
            identity.get(ENVIRONMENT_INPUT),
            Path(setup.submission).suffix,
        ),
    )


def _conditions(members: Sequence[Member], limits: Any) -> dict[str, object]:
    return {
        "instances": [(member.key, member.digest) for member in members],
        "time limit": limits.limit_s,
        "cores or memory": (limits.cores, limits.memory_mb),
    }


def _require_alike(entrants: dict[str, _Entrant]) -> None:
    for (name, one), (other_name, other) in zip(
        entrants.items(), [*entrants.items()][1:], strict=False
    ):
        _require_equal(name, one.conditions, other_name, other.conditions)


def _require_equal(
    name: str, conditions: dict[str, object], other_name: str, others: dict[str, object]
) -> None:
    if differing := [key for key in conditions if conditions[key] != others[key]]:
        raise InputError(
            f"{name} and {other_name} cannot be compared: they differ in their "
            f"{' and '.join(differing)}"
        )


def _comparison(task: SolverTask, entrants: dict[str, _Entrant], has_stored: bool) -> Comparison:
    from . import paired

    gradings = {name: each.grading for name, each in entrants.items()}
    faults = [
        f"{name} has no score: {why}" for name in gradings if (why := judge_fault(gradings[name]))
    ]
    if faults:
        return Comparison(task.id, None, (), tuple(faults), gradings)
    notes = [
        f"an answer of {name} is undecided, and counts 0"
        for name in gradings
        if gradings[name].provisional
    ]
    if has_stored:
        notes.append(
            "a stored run did not take turns with the others, and may have had another host"
        )
    anchors = _common_anchors(entrants.values())
    scores = [
        [_scores(task.scoring, each, anchors) for each in e.repeats] for e in entrants.values()
    ]
    rows = [list(map(statistics.fmean, zip(*each, strict=True))) for each in scores]
    means = list(map(statistics.fmean, rows))
    shared_repeats = min(map(len, scores))
    if len(anchors) < paired.MIN_PAIRS and shared_repeats > 1:
        rows = [[score for one in each[:shared_repeats] for score in one] for each in scores]
        notes.append(
            "with so few instances each repeat is a pair, so the result holds for these alone"
        )
    has_interval = len(rows[0]) >= paired.MIN_PAIRS
    if not has_interval:
        notes.append(
            f"a winner needs {paired.MIN_PAIRS} paired runs: give more instances or repeats"
        )
    subsets, pairs = paired.subset_means(rows), []
    for (a, (first, one)), (b, (second, other)) in combinations(enumerate(entrants.items()), 2):
        low, high = map(float, paired.interval(subsets[a] - subsets[b]))
        winner = first if low > 0 else second if high < 0 else None
        if one.program == other.program:
            notes.append(f"{first} and {second} are the same solver, so any difference is noise")
        leads = _leads(task.scoring, one, other)
        pairs.append(
            Pair(
                first,
                second,
                wins=leads.count(1),
                ties=leads.count(0),
                losses=leads.count(-1),
                difference=means[a] - means[b],
                interval=(low or 0.0, high or 0.0) if has_interval else None,
                winner=winner if has_interval and one.program != other.program else None,
            )
        )
    winners = [pair.winner for pair in pairs]
    best = next((name for name in entrants if winners.count(name) == len(entrants) - 1), None)
    return Comparison(task.id, best, tuple(pairs), tuple(notes), gradings)


def _common_anchors(entrants: Iterable[_Entrant]) -> list[Anchors]:
    """One B for all, since a baseline that was run twice may have reached two."""
    columns = zip(*([member.anchors for member in each.members] for each in entrants), strict=True)
    return [next((each for each in column if each.baseline_known), column[0]) for column in columns]


def _scores(rules: ScoringRules, records: Sequence[Record], anchors: list[Anchors]) -> list[float]:
    return [
        instance_baseline_score(rules, Verdict(record.status, record.value), anchor) or 0.0
        for record, anchor in zip(records, anchors, strict=True)
    ]


def _leads(rules: ScoringRules, one: _Entrant, other: _Entrant) -> list[int]:
    """For each instance 1, 0 or -1, over all pairs of their repeats. A failure always loses."""

    def lead(first: Record, second: Record) -> int:
        a, b = scored_value(rules, first), scored_value(rules, second)
        if a is None or b is None:
            return (a is not None) - (b is not None)
        return _sign(gain(rules.direction, a, b))

    columns = zip(zip(*one.repeats, strict=True), zip(*other.repeats, strict=True), strict=True)
    return [_sign(sum(lead(a, b) for a in ours for b in theirs)) for ours, theirs in columns]


def _sign(number: float) -> int:
    return (number > 0) - (number < 0)
