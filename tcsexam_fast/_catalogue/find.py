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

from .task import BUNDLED, Task
from .track import track_of, tracks

_TASK_FILE = "task.toml"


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
        names = sorted(bundled_ids().union(() if upstream is None else _further_names(upstream)))
        return tuple(tasks(name, upstream=upstream, time_limit=time_limit) for name in names)
    found = find_task(task, upstream)
    statement = track_of(found).statement(found, time_limit)
    return TaskInfo(found.id, found.track, found.title, statement, found.folder)


@functools.cache
def bundled_ids() -> frozenset[str]:
    return frozenset(path.parent.name for path in BUNDLED.glob(f"*/{_TASK_FILE}"))


@functools.cache
def known_names() -> frozenset[str]:
    return bundled_ids().union(_further_names(None))


def find_task(task: PathLike | Task, upstream: PathLike | None = None) -> Task:
    """A bundled id wins over a folder of the same name, which can be given as `./name`.

    `upstream`, a checkout of TCSExam, adds the ids of its theorems and open problems.
    """
    if isinstance(task, str) and task in known_names():
        return _bundled_task(task)
    if isinstance(task, Task):
        return task
    if not isinstance(task, str | os.PathLike):
        raise InputError(f"the task comes first, as an id or a folder; found {type(task).__name__}")
    if found := (isinstance(task, str) and _named(task, upstream)) or _in_own_layout(Path(task)):
        return found
    try:
        changed_ns = os.stat(os.path.join(task, _TASK_FILE)).st_mtime_ns
    except (OSError, ValueError):
        raise InputError(_unknown_task_message(os.fspath(task))) from None
    return _folder_task(Path(task).resolve(), changed_ns)


def task_address(task: Task) -> str:
    """What `find_task` finds this task by, also in another installation."""
    return task.id if task.is_bundled else str(task.folder)


@functools.cache
def _bundled_task(name: str) -> Task:
    """A folder wins over a family of the same name."""
    named = None if name in bundled_ids() else _named(name, None)
    return named or _in_own_layout(BUNDLED / name) or _load(BUNDLED / name)


@functools.lru_cache(maxsize=128)
def _folder_task(folder: Path, changed_ns: int) -> Task:
    return _load(folder)


def _load(folder: Path) -> Task:
    path = folder / _TASK_FILE
    content = read_string(path, "task file")
    try:
        fields = tomllib.loads(content) | {"id": folder.name, "folder": folder}
        types = {name: each.task_type for each in tracks() for name in each.names if each.has_toml}
        task_type = types.get(str(fields.get("track")))
        if task_type is None:
            found = repr(fields["track"]) if "track" in fields else "none"
            raise ValueError(f"`track` must be one of: {', '.join(types)}; found {found}")
        return msgspec.convert(fields, task_type)
    except tomllib.TOMLDecodeError as error:
        # The cause may be a character that no editor shows.
        place = re.search(r"at line (\d+)", str(error))
        line = ", in " + repr(content.split("\n")[int(place[1]) - 1][:100]) if place else ""
        raise InputError(f"{path}: {error}{line}") from None
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None


def _further_names(upstream: PathLike | None) -> list[str]:
    return [name for track in tracks() for name in track.further_names(upstream)]


def _named(name: str, upstream: PathLike | None) -> Task | None:
    return next(filter(None, (track.named(name, upstream) for track in tracks())), None)


def _in_own_layout(folder: Path) -> Task | None:
    return next(filter(None, (track.load(folder) for track in tracks())), None)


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
