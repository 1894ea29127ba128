"""Scores and ranks the rows of a board. Every score is the stored one; only intervals are new."""

import statistics
from collections import defaultdict
from dataclasses import replace

from tcsexam_fast._exam.index import WEIGHTS
from tcsexam_fast._solver.scores import scored_value
from tcsexam_fast._solver.series import curve_of
from tcsexam_fast._verify.answers.task import ScoringRules

from .boards import Board, Entrant
from .bootstrap import bootstrap_interval
from .noise import Terms, ranks_beyond_noise
from .ranks import TIE_PLACES
from .reading import Graded
from .results import Leaderboard, Metric, Standing


def leaderboard_of(board: Board, seed: int) -> Leaderboard:
    standings = [
        _model_standing(board, entrant, seed) if board.plan else _solver_standing(entrant, seed)
        for entrant in board.entrants
    ]
    scored = [
        pair for pair in zip(standings, board.entrants, strict=True) if pair[0].score is not None
    ]
    scored.sort(key=lambda pair: (-round(pair[0].score or 0, TIE_PLACES), pair[0].name))
    ranks = ranks_beyond_noise([_terms(board, each, standing) for standing, each in scored], seed)
    ranked = [replace(each, rank=rank) for (each, _), rank in zip(scored, ranks, strict=True)]
    ranked += sorted((each for each in standings if each.score is None), key=lambda each: each.name)
    return Leaderboard(board.title, _metric(board), tuple(ranked))


def _terms(board: Board, entrant: Entrant, standing: Standing) -> Terms:
    """Only solvers vary from run to run. A proof or a witness scores the same each time."""
    task_weight = 1.0
    if board.plan and (tasks := board.tracks().get("solver")):
        task_weight = track_weights(board)["solver"] / len(tasks)
    values: dict[tuple[str, str], float] = {}
    weights: dict[tuple[str, str], float] = {}
    for task, gradings in entrant.by_task().items():
        if gradings[0].stored.setup.track == "solver":
            scores = _mean_instance_scores([each for each in gradings if each.score])
            scale = 0.5 if board.plan and not gradings[0].reference else 1.0
            share = sum(bool(each.score) for each in gradings) / len(gradings)
            keys = _instance_scores(gradings[0])
            values |= {(task, key): scale * share * scores.get(key, 0.0) for key in keys}
            weights |= {(task, key): task_weight / len(keys) for key in keys}
    sources = {(each.task, each.source) for each in entrant.gradings if each.is_adopted}
    rulings = {(each.task, each.attempt.ruling) for each in entrant.gradings if each.attempt}
    is_known = all(source for _, source in sources)
    return Terms(
        standing.score or 0.0, values, weights, {*sources, *rulings} if is_known else object()
    )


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
    repeats = [graded for graded in entrant.gradings if graded.is_adopted]
    summary, point = repeats[0].stored.summary, curve_of([each.stored for each in repeats])[-1]
    has_reference = any(each.reference for each in repeats)
    score, interval = point.relative_score if has_reference else point.baseline_score, None
    if score is not None:
        interval = bootstrap_interval([(1, [*_mean_instance_scores(repeats).values()])], seed)
    issues = tuple(dict.fromkeys(issue for each in repeats for issue in _solver_issues(each)))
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


def _mean_instance_scores(gradings: list[Graded]) -> dict[str, float]:
    means: dict[str, float] = defaultdict(float)
    for graded in gradings:
        for key, score in _instance_scores(graded).items():
            means[key] += score / len(gradings)
    return means


def _instance_scores(graded: Graded) -> dict[str, float]:
    """The terms whose mean is the score of a finished grading."""
    setup, reference = graded.stored.setup, graded.reference
    if reference is None:
        return {record.instance: record.baseline_score or 0.0 for record in graded.records}
    assert setup.direction and setup.kind
    rules = ScoringRules(direction=setup.direction, kind=setup.kind)
    return {
        record.instance: reference.score(record.instance, scored_value(rules, record))
        for record in graded.records
        if record.instance in reference.spreads
    }
