"""A task that takes a Lean file: a folder in upstream's layout."""

import os
import re
import tomllib
from pathlib import Path
from typing import TypeVar

import msgspec

from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.files import PathLike, read_string
from tcsexam_fast._catalogue.task import Task

Settings = TypeVar("Settings")

FIXED_END = "-- END OF FIXED PART"
NUM_CORES = 4  # As in upstream's verifier.
CHECKPOINTS = "tests/checkpoints.json"
CLAIMS = "tests/judge.json"
_REFERENCES = ("tests/reference/Basic.lean", "environment/app/Task/Basic.lean")
_LEAN_NAME = re.compile(r"\.lean(?:\.gz|\.xz|\.bz2)?$")
_TRACKS = ("theorem", "open", "construction")


class LeanTask(Task, frozen=True, kw_only=True):
    def statement(self) -> str:
        instruction = self.folder / "instruction.md"
        if not self.is_bundled and instruction.exists():
            return read_string(instruction, "statement")
        return f"{super().statement()}\n## Starting file\n\n```lean\n{self.reference()}```\n"

    def reference(self) -> str:
        paths = [self.folder / name for name in _REFERENCES]
        return _own_text(next(filter(Path.exists, paths), paths[0])).replace("\r\n", "\n")

    def own_project(self) -> Path | None:
        return (self.folder / "environment" / "app").resolve()

    def settings(self, name: str, kind: type[Settings]) -> Settings:
        return _settings(self.folder / name, kind)


class MainSlots(msgspec.Struct, frozen=True, kw_only=True):
    """The four ways in which the checkpoints.json of an open task names its two main slots."""

    mains: tuple[str, ...] = ()
    main_slots: tuple[str, ...] = ()
    conjecture: str = ""
    refutation: str = ""
    slots: dict[str, object] = msgspec.field(default_factory=dict)

    def names(self) -> tuple[str, ...]:
        pair = (self.conjecture, self.refutation) if self.conjecture and self.refutation else ()
        listed = self.slots.get("full_credit")
        full_credit = tuple(map(str, listed)) if isinstance(listed, list) else ()
        return self.mains or self.main_slots or pair or full_credit


def is_lean_name(name: str) -> bool:
    return _LEAN_NAME.search(name) is not None


def is_lean_folder(folder: Path) -> bool:
    return any(os.path.exists(folder / name) for name in (CHECKPOINTS, *_REFERENCES))


def load(folder: Path) -> LeanTask:
    """Upstream's task.toml is for Harbor, so the track is told from the judge's own files."""
    track = "construction"
    if not (folder / CLAIMS).exists():
        try:
            track = "open" if _settings(folder / CHECKPOINTS, MainSlots).names() else "theorem"
        except JudgeError:
            track = "theorem"  # A check will report the fault, as one of the task's.
    return LeanTask(id=folder.name, folder=folder, title=_title(folder), track=track)


def _title(folder: Path) -> str:
    try:
        return str(tomllib.loads(_own_text(folder / "task.toml"))["title"])
    except (JudgeError, KeyError, ValueError, RecursionError):
        return folder.name


def tasks_folder(upstream: PathLike) -> Path:
    """Raises InputError unless this is a checkout of TCSExam."""
    if not (tasks := Path(upstream, "tasks")).is_dir():
        raise InputError(f"{upstream} is no checkout of TCSExam: it has no folder `tasks`")
    return tasks


def in_checkout(upstream: PathLike, name: str) -> LeanTask | None:
    """The Lean task with this id in a checkout of TCSExam."""
    tasks = tasks_folder(upstream)
    folders = (tasks / track / name for track in _TRACKS if name == Path(name).name)
    return next((load(folder.resolve()) for folder in folders if is_lean_folder(folder)), None)


def ids_in_checkout(upstream: PathLike) -> list[str]:
    names = {path.name for track in _TRACKS for path in (tasks_folder(upstream) / track).glob("*")}
    return sorted(name for name in names if in_checkout(upstream, name))


def for_submission(task: Task, submission: object, upstream: PathLike | None) -> LeanTask | None:
    """The task that judges this submission as a Lean file, if it is one.

    A construction takes a witness or a Lean file, and needs upstream's folder for the second.
    """
    if isinstance(task, LeanTask):
        return task
    if isinstance(submission, bytes):
        is_lean = upstream is not None and FIXED_END.encode() in submission
    else:
        is_lean = isinstance(submission, str | Path) and is_lean_name(str(submission))
    if not is_lean or task.track != "construction":
        return None
    if upstream is None:
        raise InputError(f"a Lean file for {task.id} needs --upstream, a checkout of TCSExam")
    if found := in_checkout(upstream, task.id):
        return found
    raise InputError(f"{upstream} has no task {task.id}")


def _settings(path: Path, kind: type[Settings]) -> Settings:
    try:
        return msgspec.json.decode(_own_text(path), type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise JudgeError(f"{path}: {error}") from None


def _own_text(path: Path) -> str:
    try:
        return read_string(path, "task's file")
    except InputError as error:
        raise JudgeError(str(error)) from None
