"""From an adapter's options to the scorer of the task's track."""

from collections.abc import Mapping
from typing import Any

from tcsexam_fast._base import files
from tcsexam_fast._base.errors import InputError
from tcsexam_fast._catalogue.find import find_task
from tcsexam_fast._catalogue.harness import Scorer
from tcsexam_fast._catalogue.track import track_of
from tcsexam_fast._verify.lean.statements import lean_task


def scorer_for(options: Mapping[str, Any]) -> Scorer:
    """Refuses a wrong option at once. An option that is None is as good as absent."""
    given = {name: value for name, value in options.items() if value is not None}
    address = given.pop("task", None)
    if "statement" in given and address is None:
        address = lean_task(given.pop("header", ""), given.pop("statement"))
    elif not files.is_path(address):
        raise InputError("`task` must be an id or the path of a task folder")
    task = find_task(address, given.get("upstream"))
    return track_of(task).scorer(address, task, given)
