"""Admits a request for many solvers, and stores them."""

from pathlib import Path

import msgspec

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._native import Cancellation
from tcsexam_fast._solver.generating import require_generator
from tcsexam_fast._solver.series import series_of
from tcsexam_fast._solver.source import require_language, write_source

from . import uploads
from .access import require_set, within_limit
from .grading import sets_of
from .library import Library
from .messages import BatchRules, Many
from .settings import Settings

_FOLDER = "submissions"


def admitted(
    caller: str, asked: Many, library: Library, settings: Settings
) -> tuple[BatchRules, float]:
    """Its rules and its longest time limit. A job is one turn, so a contestant's must be small."""
    require_set(caller, asked.set)
    require_language(asked.language)
    task, sets = library.solver_task(asked.task), sets_of(asked, asked.set)
    own_limit_s = library.time_limit_s(task.id)
    _, series = series_of(task, {"time_limit": asked.time_limit or own_limit_s}, asked.repeats)
    within_limit(caller, "time_limit", series.limits_s[0], own_limit_s)
    within_limit(caller, "build_limit", asked.build_limit, task.build.limit_s)
    if sets.is_seeded and asked.set == "hidden":
        raise InputError("give either set, or count, seed and size to generate the instances")
    if sets.is_seeded or asked.feedback_instances:
        rules = require_generator(task, asked.seed, asked.size, asked.difficulty or "hard")
        largest = max(rules.size, *rules.sizes_for("hard"))
        within_limit(caller, "size", asked.size, largest)
    if sets.is_seeded:
        count, usual = asked.count or rules.count, rules.count
    else:
        library.folder(task.id, asked.set)
        count = usual = library.count(task.id, asked.set)
    runs = count * len(series.limits_s) * series.repeats + (asked.feedback_instances or 0)
    most = max(settings.max_queue, usual)
    within_limit(caller, "the runs of one request", len(asked.submissions) * runs, most)
    fields = {name: getattr(asked, name) for name in BatchRules.__struct_fields__}
    return msgspec.convert(fields, BatchRules), series.limits_s[0]


def store(asked: Many, place: Path, max_bytes: int, stop: Cancellation) -> Path:
    """The archives among them share `max_bytes`."""
    share = max_bytes // (sum(not isinstance(each, str) for each in asked.submissions) or 1)
    for position, each in enumerate(asked.submissions):
        (folder := place / _FOLDER / f"{position:04}").mkdir(parents=True)
        try:
            if isinstance(each, str):
                write_source(each.encode(), asked.language, folder)
            else:
                uploads.store(each.base64, asked.language, folder, share, stop)
        except InputError as error:
            raise InputError(f"submissions[{position}]: {error}") from None
    return place / _FOLDER
