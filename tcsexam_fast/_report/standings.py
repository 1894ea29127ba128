"""Scores and ranks the rows of a board. Every score is the stored one; only intervals are new."""

import statistics
from dataclasses import replace

from tcsexam_fast._exam.index import WEIGHTS
from tcsexam_fast._solver.scores import scored_value
from tcsexam_fast._verify.answers.task import ScoringRules

from .boards import Board, Entrant
from .bootstrap import bootstrap_interval
from .ranks import rank_spans
from .reading import Graded
from .results import Leaderboard, Metric, Standing


def leaderboard_of(board: Board, seed: int) -> Leaderboard:
    standings = [
        _model_standing(board, entrant, seed) if board.plan else _solver_standing(entrant, seed)
        for entrant in board.entrants
    ]
    spans = iter(rank_spans([each.score for each in standings if each.score is not None]))
    ranked = [
        each if each.score is None else replace(each, rank=next(spans)[0]) for each in standings
    ]
    ranked.sort(key=lambda each: (each.rank is None, each.rank, each.name))
    return Leaderboard(board.title, _metric(board), tuple(ranked))


def task_mean(entrant: Entrant, task: str) -> float | None:
    """None unless every attempt that the model planned has a score."""
    planned = entrant.run.exam.attempts_per_task[entrant.model] if entrant.run.exam else 1
    scores = [score for score in entrant.scores_at(task) if score is not None]
    return statistics.fmean(scores) if len(scores) == planned else None


def track_weights(board: Board) -> dict[str, float]:
    """The Index's weights, scaled up to the same sum where the suite lacks a track."""
    tracks = board.tracks()
    total = sum(WEIGHTS[track] for track in tracks)
    return {track: WEIGHTS[track] * sum(WEIGHTS.values()) / total for track in tracks}


def _metric(board: Board) -> Metric:
    if board.plan:
        return "index" if len(board.tracks()) == len(WEIGHTS) else "track_mean"
    has_reference = any(graded.reference for _, graded in board.gradings())
    return "relative_score" if has_reference else "baseline_score"


def _model_standing(board: Board, entrant: Entrant, seed: int) -> Standing:
    assert entrant.model_score and entrant.run.exam
    weights, issues = track_weights(board), entrant.model_score.issues
    means = {track: getattr(entrant.model_score, track) for track in weights}
    score = interval = None
    if None not in means.values():
        score = sum(weights[track] * mean for track, mean in means.items())
        strata = [
            (weights[track], [task_mean(entrant, task) or 0.0 for task in sorted(tasks)])
            for track, tasks in board.tracks().items()
        ]
        interval = bootstrap_interval(strata, seed)
    of_suite = [reason for reason, tasks in entrant.run.exam.unofficial.items() if not tasks]
    adopted = [graded for graded in entrant.gradings if graded.is_adopted]
    summaries = (graded.stored.summary for graded in adopted)
    of_tasks = [reason for each in summaries if each for reason in each.unofficial]
    of_tasks += (reason for graded in adopted if graded.trial for reason in graded.trial.departures)
    return Standing(
        name=entrant.name,
        run=entrant.run.name,
        rank=None,
        score=score,
        interval=interval,
        tracks=means,
        status="incomplete" if score is None else "provisional" if issues else "complete",
        issues=issues,
        unofficial=tuple(dict.fromkeys(of_suite + of_tasks)),
    )


def _solver_standing(entrant: Entrant, seed: int) -> Standing:
    (graded,) = entrant.gradings
    summary = graded.stored.summary
    score = interval = None
    if summary is not None:
        score = summary.relative_score if graded.reference else summary.baseline_score
    if score is not None:
        interval = bootstrap_interval([(1, _instance_scores(graded))], seed)
    issues = _solver_issues(graded)
    return Standing(
        name=entrant.name,
        run=entrant.run.name,
        rank=None,
        score=score,
        interval=interval,
        tracks={},
        status="incomplete" if score is None else "provisional" if issues else "complete",
        issues=issues,
        unofficial=summary.unofficial if summary else (),
    )


def _solver_issues(graded: Graded) -> tuple[str, ...]:
    summary, expected = graded.stored.summary, graded.stored.setup.num_instances
    if summary is None:
        return (f"not finished: {len(graded.records)} of {expected} instances have a verdict",)
    if summary.score is None:
        return ("the judge failed on an instance or on its baseline",)
    return ("an answer is undecided, and counts 0",) if summary.provisional else ()


def _instance_scores(graded: Graded) -> list[float]:
    """The terms whose mean is the score of a finished grading."""
    setup, reference = graded.stored.setup, graded.reference
    if reference is None:
        return [record.baseline_score or 0.0 for record in graded.records]
    assert setup.direction and setup.kind
    rules = ScoringRules(direction=setup.direction, kind=setup.kind)
    return [
        reference.score(record.instance, scored_value(rules, record))
        for record in graded.records
        if record.instance in reference.spreads
    ]
