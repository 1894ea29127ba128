"""Suites: lists of tasks, in the layout of upstream's suites/NAME.json."""

import functools
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.json import read_json_as
from tcsexam_fast._catalogue.task import BUNDLED
from tcsexam_fast._runs.entries import TrackName

Protocol = Literal["online", "offline"]


class SuiteTask(msgspec.Struct, frozen=True):
    id: Annotated[str, msgspec.Meta(pattern=r"^\w[\w.-]*$")]
    track: TrackName
    folder: str | None = None
    """For a task of the user's own: its folder, relative to the suite's file."""


class Suite(msgspec.Struct, frozen=True):
    suite: str
    tasks: Annotated[tuple[SuiteTask, ...], msgspec.Meta(min_length=1)]
    default_solver_protocol: Protocol = "offline"


def find_suite(suite: PathLike, upstream: PathLike | None = None) -> Suite:
    """A suite of the checkout or a bundled one by its name, or else a file."""
    folders = [BUNDLED] if upstream is None else [Path(upstream), BUNDLED]
    named = (folder / "suites" / f"{suite}.json" for folder in folders if isinstance(suite, str))
    path = next((path for path in named if path.is_file()), Path(suite))
    if not path.exists():
        known = ", ".join(sorted(path.stem for path in (BUNDLED / "suites").glob("*.json")))
        raise InputError(f"unknown suite {str(suite)!r}; give a JSON file, or one of: {known}")
    found = read_json_as(path, "suite", Suite)

    tasks = {}
    for task in found.tasks:
        if task.id in tasks:
            raise InputError(f"{path} lists the task {task.id} twice")
        folder = task.folder and str((path.parent / task.folder).resolve())
        if folder and Path(folder).name != task.id:
            raise InputError(f"{path}: the id {task.id} must be the name of its folder, {folder}")
        tasks[task.id] = SuiteTask(task.id, task.track, folder)
    return Suite(found.suite, tuple(tasks.values()), found.default_solver_protocol)


@functools.cache
def upstream_ids() -> frozenset[str]:
    return frozenset(task.id for task in find_suite("full").tasks)
