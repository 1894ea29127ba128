"""Fills in the page's templates.

The page has no script and loads nothing, and its content security policy forbids both. Every
value passes through `_as_text` and then Jinja's escaping. Every list that grows with the records
is cut, and says so.
"""

import functools
from collections import Counter
from collections.abc import Sequence
from urllib.parse import quote

import jinja2

from tcsexam_fast import __version__
from tcsexam_fast._base.printable import fixed, number, printable, some

from . import findings
from .boards import Board
from .bootstrap import RESAMPLES
from .charts import score_against_time
from .comparing import Compared
from .heat_map import heat_map
from .pictures import Gallery
from .results import METRIC_TITLES, Leaderboard, Publication, PublishedModel, Report, Row
from .solvers import outcome_of, solver_views
from .standings import track_weights

_MAX_LETTERS = 600
_FULL_SCALE = {"index": 100, "track_mean": 100, "relative_score": 1, "baseline_score": 2}


def render_page(
    report: Report, boards: Sequence[Board], compared: Sequence[Compared], seed: int
) -> str:
    gallery = Gallery()
    return _template(seed).render(
        boards=[_view(*each, gallery) for each in zip(boards, report.leaderboards, strict=True)],
        compared=compared,
        publications={each.leaderboard: _table_of(each) for each in report.publications},
        notes=report.notes,
        runs={run.name: findings.circumstances(run) for board in boards for run in board.runs},
        num_records=sum(len(graded.records) for each in boards for _, graded in each.gradings()),
        exports={path.name: quote(bytes(path).rpartition(b"/")[2]) for path in report.exports},
        version=__version__,
    )


@functools.lru_cache(maxsize=1)
def _template(seed: int) -> jinja2.Template:
    """Compiling takes longer than most reports. Macros see only globals, so the seed is one."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        finalize=_as_text,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "some": some,
        "number": number,
        "fixed": fixed,
        "outcome": outcome_of,
        "start": _start,
        "end": _end,
    }
    environment.globals |= {
        "metric_titles": METRIC_TITLES,
        "max_findings": findings.MAX_FINDINGS,
        "max_disagreements": findings.MAX_DISAGREEMENTS,
        "resamples": RESAMPLES,
        "seed": seed,
    }
    return environment.get_template("page.html")


def _view(board: Board, leaderboard: Leaderboard, gallery: Gallery) -> dict[str, object]:
    standings = leaderboard.standings
    by_name = {entrant.name: entrant for entrant in board.entrants}
    entrants = [by_name[standing.name] for standing in standings]
    failures, flags = findings.failures(board), findings.flags(board)
    statuses: Counter[str] = Counter()
    for failure in failures:
        statuses[failure.status] += failure.count
    ranks = Counter(each.rank for each in standings)
    reach = [max(each.score or 0, *(each.interval or (0,))) for each in standings]
    return {
        "title": board.title,
        "metric": leaderboard.metric,
        "standings": standings,
        "scale": max(_FULL_SCALE[leaderboard.metric], *reach),
        "weights": track_weights(board),
        "departures": findings.departures(board),
        "warnings": findings.warnings(board),
        "heat_map": heat_map(board, entrants),
        "curves": score_against_time(entrants),
        "shared_ranks": {rank for rank, count in ranks.items() if rank and count > 1},
        "solvers": solver_views(board, entrants),
        "drawn": gallery.draw_all(entrants),
        "disagreements": findings.disagreements(board),
        "num_trials": sum(graded.trial is not None for _, graded in board.gradings()),
        "reviewed": findings.reviewed(board),
        "failures": failures,
        "failure_counts": statuses,
        "flags": flags,
        "flag_counts": Counter(flag.kind for _, flag in flags),
    }


def _table_of(publication: Publication) -> dict[str, object]:
    """Upstream's rows and ours, the best first."""
    rows: list[PublishedModel | Row] = [*publication.published, *publication.rows]
    rows.sort(key=lambda row: (row.index is None, -(row.index or 0)))
    reach = (max(row.index or 0, *(row.interval or (0,))) for row in rows)
    return {"publication": publication, "rows": rows, "scale": max(_FULL_SCALE["index"], *reach)}


def _as_text(value: object) -> object:
    """Markup, which macros return, is a subclass of `str` and passes unchanged."""
    return printable(value) if type(value) is str else value


def _start(text: str) -> str:
    return text if len(text) <= _MAX_LETTERS else f"{text[:_MAX_LETTERS]}…"


def _end(text: str) -> str:
    return text if len(text) <= _MAX_LETTERS else f"…{text[-_MAX_LETTERS:]}"
