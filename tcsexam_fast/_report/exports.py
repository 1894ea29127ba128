"""The CSV and JSON files beside the page. Unlike the page, they have every row."""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import TextIO

from tcsexam_fast._base.json import indented
from tcsexam_fast._exam.adoption import status_of
from tcsexam_fast._exam.index import WEIGHTS

from .boards import Board, Entrant
from .findings import circumstances, disagreements_of
from .reading import Graded
from .results import Leaderboard, Report

Row = Sequence[object]

_FORMAT = 1
_PLACE = ("leaderboard", "run", "name", "track", "task", "attempt")
_SUMMARY = (
    "score",
    "score_type",
    "baseline_score",
    "reward",
    "reward_clipped",
    "relative_score",
    "milestone",
    "provisional",
)
_RECORD = (
    "instance",
    "status",
    "value",
    "exact",
    "baseline",
    "best_known",
    "baseline_score",
    "limit_s",
    "wall_s",
    "cpu_s",
    "peak_mb",
    "exit_code",
    "signal",
    "reason",
)


def leaderboard_rows(leaderboards: Sequence[Leaderboard]) -> Iterator[Row]:
    scores = ("metric", "score", "low", "high", *WEIGHTS)
    yield ("leaderboard", "run", "name", "rank", *scores, "status", "issues", "unofficial")
    for leaderboard in leaderboards:
        for each in leaderboard.standings:
            yield (
                *(leaderboard.title, each.run, each.name, each.rank),
                *(leaderboard.metric, each.score, *(each.interval or (None, None))),
                *map(each.tracks.get, WEIGHTS),
                *(each.status, " | ".join(each.issues), " | ".join(each.unofficial)),
            )


def attempt_rows(boards: Sequence[Board]) -> Iterator[Row]:
    yield (
        *_PLACE,
        "status",
        *_SUMMARY,
        "ruling",
        "is_adopted",
        "upstream_reward",
        "time_limit",
        "seed",
    )
    for board in boards:
        for entrant, graded in board.gradings():
            yield list(_attempt(board, entrant, graded).values())


def record_rows(boards: Sequence[Board]) -> Iterator[Row]:
    yield (*_PLACE, *_RECORD, "upstream_status", "upstream_value")
    fields = attrgetter(*_RECORD)
    for board in boards:
        for entrant, graded in board.gradings():
            place = _place(board, entrant, graded)
            records = graded.trial.records if graded.trial else ()
            theirs = {each.instance: (each.status, each.value) for each in records}
            for record in graded.records:
                yield place + fields(record) + theirs.get(record.instance, (None, None))


def write_summary(file: TextIO, report: Report, boards: Sequence[Board], seed: int) -> None:
    attempts = [
        _attempt(board, entrant, graded) | _remarks(entrant, graded)
        for board in boards
        for entrant, graded in board.gradings()
    ]
    content = {
        "format": _FORMAT,
        "seed": seed,
        "leaderboards": report.leaderboards,
        "comparisons": report.comparisons,
        "notes": report.notes,
        "publications": report.publications,
        "reviews": {run.name: run.review for board in boards for run in board.runs if run.review},
        "runs": {run.name: circumstances(run) for board in boards for run in board.runs},
        "attempts": attempts,
    }
    file.write(indented(content))


def _place(board: Board, entrant: Entrant, graded: Graded) -> tuple[str, ...]:
    track, attempt = graded.stored.setup.track, graded.stored.label.attempt
    return board.title, entrant.run.name, entrant.name, track, graded.task, attempt


def _attempt(board: Board, entrant: Entrant, graded: Graded) -> dict[str, object]:
    fields: dict[str, object] = dict(zip(_PLACE, _place(board, entrant, graded), strict=True))
    attempt = graded.attempt
    fields["status"] = attempt.status if attempt else status_of(graded.stored)
    fields |= {name: getattr(graded.stored.summary, name, None) for name in _SUMMARY}
    return fields | {
        "score": graded.score,
        "ruling": attempt and attempt.ruling,
        "is_adopted": graded.is_adopted,
        "upstream_reward": graded.trial and graded.trial.reward,
        "time_limit": graded.stored.setup.limit_s,
        "seed": graded.stored.setup.seed if graded.stored.setup.track == "solver" else None,
    }


def _remarks(entrant: Entrant, graded: Graded) -> dict[str, object]:
    remarks = {
        name: getattr(graded.stored.summary, name, ()) for name in ("unofficial", "warnings")
    }
    return remarks | {"flags": graded.flags, "disagreements": disagreements_of(entrant, graded)}
