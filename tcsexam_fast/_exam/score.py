"""`score`: the Index from upstream's attempt table and cohort file."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

import msgspec

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.json import as_number, read_json_as, write_json
from tcsexam_fast._catalogue.suites import Protocol, Suite, find_suite

from .index import VALID, WEIGHTS, Attempt, ModelScore, model_scores
from .table import Row, read_table, word

METRIC_ID = "tcsexam-index-original-30303010-v0.1"
COLUMNS = ("model", "track", "item", "attempt", "adoption_status", "score_status", "score")
_ADOPTED = ("selected", "selected_provisional")
_EXCLUDED = "excluded"


@dataclass(frozen=True, slots=True)
class IndexScore:
    """The fields of upstream's `tcsexam score`."""

    metric_id: str
    suite: str
    weights: dict[str, int]
    solver_reference_id: str
    solver_protocol: str | None
    unit: str
    models: tuple[ModelScore, ...]


class _Model(msgspec.Struct):
    attempts_per_task: Annotated[int, msgspec.Meta(ge=1)]


class _Cohort(msgspec.Struct):
    suite: str
    solver_reference_id: Annotated[str, msgspec.Meta(min_length=1)]
    models: dict[str, _Model]
    solver_protocol: Protocol | None = None


def score(
    *,
    suite: PathLike,
    attempts: PathLike,
    cohort: PathLike,
    upstream: PathLike | None = None,
    out: PathLike | None = None,
) -> IndexScore:
    """Each model's Index. The suites of a checkout in `upstream` win over ours."""
    found = find_suite(suite, upstream)
    declared = read_json_as(cohort, "cohort", _Cohort)
    if declared.suite != found.suite:
        raise InputError(f"{cohort} is for the suite {declared.suite!r}, not {found.suite!r}")
    rows = list(read_table(attempts, "attempt table", COLUMNS))
    planned = {model: each.attempts_per_task for model, each in declared.models.items()}
    adopted = _adopted_attempts(rows, found, planned)
    result = IndexScore(
        metric_id=METRIC_ID,
        suite=found.suite,
        weights=dict(WEIGHTS),
        solver_reference_id=declared.solver_reference_id,
        solver_protocol=_protocol(rows, declared.solver_protocol),
        unit="index_points_not_percentage",
        models=model_scores(adopted, [(task.track, task.id) for task in found.tasks], planned),
    )
    if out is not None:
        write_json(out, result)
    return result


def _adopted_attempts(rows: list[Row], suite: Suite, planned: dict[str, int]) -> list[Attempt]:
    track_of = {task.id: task.track for task in suite.tasks}
    seen = set()
    counts: Counter[tuple[str, str]] = Counter()
    adopted = []
    for row in rows:
        model = _one_of(row, "model", planned, "a model of the cohort")
        task = _one_of(row, "item", track_of, f"a task of the suite {suite.suite}")
        track = _one_of(row, "track", [track_of[task]], f"{track_of[task]}, the track of {task}")
        attempt = row.cells["attempt"]
        if (model, task, attempt) in seen:
            raise InputError(
                f"{row.place}: a second row for attempt {attempt} of {model} on {task}"
            )
        seen.add((model, task, attempt))
        statuses = (*_ADOPTED, _EXCLUDED)
        adoption = _one_of(row, "adoption_status", statuses, " or ".join(statuses))
        if adoption == _EXCLUDED:
            continue
        counts[model, task] += 1
        if counts[model, task] > planned[model]:
            raise InputError(
                f"{row.place}: {model} has more than its {planned[model]} attempt(s) on {task}"
            )
        status = word(row.cells["score_status"])
        value = _score(row, track) if status == VALID else None
        adopted.append(Attempt(model, track, task, attempt, status, value, adoption != "selected"))
    return adopted


def _one_of(row: Row, column: str, choices: Iterable[str], wanted: str) -> str:
    """The choice that a cell spells, exactly or else unambiguously in another letter case."""
    cell = row.cells.get(column, "")
    if cell in choices:
        return cell
    alike = [choice for choice in choices if word(choice) == word(cell)]
    if len(alike) != 1:
        raise InputError(f"{row.place}: {column} is {cell!r}, wanted {wanted}")
    return alike[0]


def _score(row: Row, track: str) -> float:
    cell = row.cells["score"]
    # No score reaches the thousands, so a comma can only be a decimal one.
    number = as_number(cell.replace(",", "."))
    if number is None:
        raise InputError(f"{row.place}: score is {cell!r}, wanted a plain, finite number")
    if track == "solver":
        wanted_type = "fixed_reference_relative"
        _one_of(row, "score_type", [wanted_type], f"{wanted_type} in a solver row")
        fits, wanted = 0 <= number <= 1, "0 to 1"
    elif track == "construction":
        fits, wanted = number >= 0, "0 or more"
    else:
        fits, wanted = number in (0, 1), "0 or 1, since only a complete proof counts"
    if not fits:
        raise InputError(f"{row.place}: the {track} score is {cell}, wanted {wanted}")
    return float(number)


def _protocol(rows: list[Row], declared: str | None) -> str | None:
    """The one protocol of all solver rows. Without a declared one, a row may leave it out."""
    protocol = declared
    for row in rows:
        if word(row.cells["track"]) != "solver" or word(row.cells["adoption_status"]) == _EXCLUDED:
            continue
        if declared or row.cells.get("solver_protocol"):
            choices = [protocol] if protocol else ["online", "offline"]
            wanted = f"{' or '.join(choices)}, since results of the two protocols are never mixed"
            protocol = _one_of(row, "solver_protocol", choices, wanted)
    return protocol
