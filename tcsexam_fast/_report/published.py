"""Reads the results that a checkout of TCSExam publishes."""

import math
import statistics
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import msgspec

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.json import as_number, read_json_as
from tcsexam_fast._exam.index import WEIGHTS
from tcsexam_fast._exam.table import read_table

from .bootstrap import bootstrap_interval
from .results import Interval, PublishedModel

_FOLDERS = ("docs/data", "website/public/data")
_PROTOCOL_OF_WORD = {
    "final-once": "offline",
    "offline": "offline",
    "feedback": "online",
    "online": "online",
}
_INDEX_TOLERANCE = 0.001


class _Record(msgspec.Struct):
    model: str
    task: str
    track: str
    score: float | None = None
    adoption: str = "selected"


class _Mean(msgspec.Struct):
    model: str
    mean: float | None = None


class _Task(msgspec.Struct):
    id: str
    track: str
    results: list[_Mean] = msgspec.field(default_factory=list)


class _Results(msgspec.Struct):
    """Lite lists each attempt, and Full each task's means."""

    records: list[_Record] = msgspec.field(default_factory=list)
    tasks: list[_Task] = msgspec.field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Table:
    source: str
    models: tuple[PublishedModel, ...]
    protocols: frozenset[str]
    reference_ids: frozenset[str]


def published_table(checkout: Path, suite: str, reference_id: str, seed: int) -> Table | None:
    """Upstream keeps two, of different ages. One on the same reference is preferred."""
    sources = (f"{folder}/{suite}-index.csv" for folder in _FOLDERS)
    tables = [
        _table(checkout, each, suite, seed) for each in sources if (checkout / each).is_file()
    ]
    return max(tables, key=lambda table: reference_id in table.reference_ids, default=None)


def _table(checkout: Path, source: str, suite: str, seed: int) -> Table:
    paths = (checkout / folder / f"{suite}-results.json" for folder in _FOLDERS)
    results = [
        read_json_as(path, "published results", _Results) for path in paths if path.is_file()
    ]
    models, protocols, reference_ids = [], set(), set()
    for row in read_table(checkout / source, "published table", ("model", "index")):
        cells = defaultdict(str, row.cells)
        if not cells["index"]:
            continue  # An incomplete result.
        if (index := as_number(cells["index"])) is None:
            raise InputError(f"{row.place}: index is {cells['index']!r}, wanted a number")
        intervals = (_interval(each, cells["model"], index, seed) for each in results)
        name = cells["model_label"] or cells["model"]
        models.append(
            PublishedModel(name, index, next(filter(None, intervals), None), cells["status"])
        )
        protocols |= {
            p for word, p in _PROTOCOL_OF_WORD.items() if word in cells["solver_protocol"]
        }
        reference_ids.add(cells["solver_reference_id"])
    return Table(source, tuple(models), frozenset(protocols), frozenset(reference_ids - {""}))


def _interval(results: _Results, model: str, index: float, seed: int) -> Interval | None:
    """As for our own rows. None unless these scores are those that give the published Index."""
    scores: dict[str, dict[str, list[float]]] = {track: defaultdict(list) for track in WEIGHTS}
    found = [
        (r.track, r.task, r.score)
        for r in results.records
        if r.model == model and r.adoption != "excluded"
    ]
    found += ((t.track, t.id, m.mean) for t in results.tasks for m in t.results if m.model == model)
    for track, task, score in found:
        if score is not None and track in scores:
            scores[track][task].append(score)
    if not all(scores.values()):
        return None
    strata = [
        (WEIGHTS[track], [statistics.fmean(tasks[task]) for task in sorted(tasks)])
        for track, tasks in scores.items()
    ]
    total = sum(weight * statistics.fmean(means) for weight, means in strata)
    is_same = math.isclose(total, index, abs_tol=_INDEX_TOLERANCE)
    return bootstrap_interval(strata, seed) if is_same else None
