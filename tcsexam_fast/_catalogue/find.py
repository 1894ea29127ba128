"""Finds tasks by id or by folder. The bundled ones are whatever folders there are."""

import functools
import os
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import overload

import msgspec

from tcsexam_fast._base.errors import InputError, require_positive
from tcsexam_fast._base.files import PathLike, read_string
from tcsexam_fast._verify.answers.task import SolverTask
from tcsexam_fast._verify.constructions.task import (
    FAMILIES,
    ConstructionTask,
    family_names,
    family_task,
)
from tcsexam_fast._verify.lean import task as lean

from .task import BUNDLED, Task

_TASK_FILE = "task.toml"
_TYPE_OF_TRACK: dict[str, type[Task]] = {"solver": SolverTask, "construction": ConstructionTask}


@dataclass(frozen=True, slots=True)
class TaskInfo:
    """A task as people see it. The statement is Markdown, and includes formats and limits."""

    id: str
    track: str
    title: str
    statement: str
    folder: Path


@overload
def tasks(
    task: None = None, *, upstream: PathLike | None = None, time_limit: float | None = None
) -> tuple[TaskInfo, ...]: ...
@overload
def tasks(
    task: PathLike, *, upstream: PathLike | None = None, time_limit: float | None = None
) -> TaskInfo: ...
def tasks(
    task: PathLike | None = None,
    *,
    upstream: PathLike | None = None,
    time_limit: float | None = None,
) -> tuple[TaskInfo, ...] | TaskInfo:
    """All bundled tasks, or the one with this id or in this folder.

    `upstream`, a checkout of TCSExam, adds its theorems and open problems.
    A solver task's statement gives `time_limit` in place of the official limit. Other tracks time
    nothing, and their statements stay as they are.
    """
    require_positive("time_limit", time_limit)
    if task is None:
        names = sorted(
            bundled_ids().union(() if upstream is None else lean.ids_in_checkout(upstream))
        )
        return tuple(tasks(name, upstream=upstream, time_limit=time_limit) for name in names)
    found = find_task(task, upstream)
    statement = found.statement(time_limit) if isinstance(found, SolverTask) else found.statement()
    return TaskInfo(found.id, found.track, found.title, statement, found.folder)


@functools.cache
def bundled_ids() -> frozenset[str]:
    return frozenset(path.parent.name for path in BUNDLED.glob(f"*/{_TASK_FILE}"))


@functools.cache
def known_names() -> frozenset[str]:
    return bundled_ids() | family_names()


def find_task(task: PathLike, upstream: PathLike | None = None) -> Task:
    """A bundled id wins over a folder of the same name, which can be given as `./name`.

    `upstream`, a checkout of TCSExam, adds the ids of its theorems and open problems.
    """
    if isinstance(task, str) and task in known_names():
        return _bundled_task(task)
    if not isinstance(task, str | os.PathLike):
        raise InputError(f"the task comes first, as an id or a folder; found {type(task).__name__}")
    if (
        upstream is not None
        and isinstance(task, str)
        and (found := lean.in_checkout(upstream, task))
    ):
        return found
    if lean.is_lean_folder(Path(task)):
        return lean.load(Path(task).resolve())
    try:
        changed_ns = os.stat(os.path.join(task, _TASK_FILE)).st_mtime_ns
    except (OSError, ValueError):
        raise InputError(_unknown_task_message(os.fspath(task))) from None
    return _folder_task(Path(task).resolve(), changed_ns)


def find_solver_task(task: PathLike) -> SolverTask:
    found = find_task(task)
    if not isinstance(found, SolverTask):
        raise InputError(f"{found.id} is a {found.track} task, which has no instances or solvers")
    return found


def task_address(task: Task) -> str:
    """What `find_task` finds this task by, also in another installation."""
    return task.id if task.is_bundled else str(task.folder)


@functools.cache
def _bundled_task(name: str) -> Task:
    if lean.is_lean_folder(BUNDLED / name):
        return lean.load(BUNDLED / name)
    return _load(BUNDLED / name) if name in bundled_ids() else family_task(FAMILIES / f"{name}.md")


@functools.lru_cache(maxsize=128)
def _folder_task(folder: Path, changed_ns: int) -> Task:
    return _load(folder)


def _load(folder: Path) -> Task:
    path = folder / _TASK_FILE
    content = read_string(path, "task file")
    try:
        fields = tomllib.loads(content) | {"id": folder.name, "folder": folder}
        task_type = _TYPE_OF_TRACK.get(str(fields.get("track")))
        if task_type is None:
            found = repr(fields["track"]) if "track" in fields else "none"
            raise ValueError(f"`track` must be one of: {', '.join(_TYPE_OF_TRACK)}; found {found}")
        return msgspec.convert(fields, task_type)
    except tomllib.TOMLDecodeError as error:
        # The cause may be a character that no editor shows.
        place = re.search(r"at line (\d+)", str(error))
        line = ", in " + repr(content.split("\n")[int(place[1]) - 1][:100]) if place else ""
        raise InputError(f"{path}: {error}{line}") from None
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None


def _unknown_task_message(name: str) -> str:
    import difflib

    if os.path.isdir(name):
        return f"the folder {name!r} is no task: it has no {_TASK_FILE}"
    if os.path.basename(name) == _TASK_FILE:
        return f"{name!r} is no task; give its folder, {os.path.dirname(name) or '.'!r}"
    if os.path.isfile(name):
        return f"the file {name!r} is no task; the task comes first, as an id or a folder"
    near = [known for known in sorted(known_names()) if known.startswith(name.lower())]
    near = near or difflib.get_close_matches(name, known_names())
    advice = f"did you mean {' or '.join(near[:3])}?" if near else "`tasks` lists the known ones"
    return f"unknown task {name!r}; {advice}" + ("" if near else ", and --upstream adds more")
