"""Makes instance sets from a seed, with the task's own `generator.py`."""

import dataclasses
import functools
import hashlib
import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, get_args

from tcsexam_fast._base import forks
from tcsexam_fast._base.errors import InputError, JudgeError, require_positive
from tcsexam_fast._catalogue.task import script_fault
from tcsexam_fast._native import Control
from tcsexam_fast._verify.answers import names
from tcsexam_fast._verify.answers.task import (
    Difficulty,
    GeneratorRules,
    SolverTask,
)
from tcsexam_fast._verify.check import check

from .generated import Generated

REFERENCE_FILE = "reference.json"
UNFINISHED_FILE = "UNFINISHED"
"""Lies in a set's folder from before its first file is written until after its last."""

Entry = dict[str, int | float | None]
Entries = dict[str, Entry]

_SCRIPT = "generator.py"
_CHILD = Path(__file__).with_name("generator_child.py")
_GENERATED_NAME = re.compile(r"g\d{4,}")


def write_set(
    found: SolverTask,
    folder: Path,
    count: int,
    seed: int | str,
    size: int | None = None,
    difficulty: Difficulty = "hard",
    improve: Callable[[Entries], Entries] = lambda entries: entries,
) -> tuple[Path, ...]:
    """`improve` gives the reference's entries anew. The set is unfinished until it returns."""
    require_positive("count", count)
    make = instance_maker(found, seed, size, difficulty)
    digits = max(4, len(str(count - 1)))
    paths = []
    entries: Entries = {}
    with _filling(found, folder):
        for index in range(count):
            name = f"g{index:0{digits}}"
            made = make(index)
            files = [folder / pattern.format(name=name) for pattern in found.instance.files]
            for path, content in zip(files, made.files, strict=True):
                path.write_bytes(content)
            paths.append(files[0])
            entries[found.instance.key.format(name=name)] = _entry(made)
        reference = {"instances": improve(entries)}
        (folder / REFERENCE_FILE).write_text(json.dumps(reference, indent=1) + "\n")
    return tuple(paths)


def _entry(made: Generated) -> Entry:
    if made.best_known is None:
        return {}
    entry: Entry = {"K": made.best_known}
    return entry if made.is_optimal else entry | {"K_is_optimal": False}


def require_finished(folder: Path) -> None:
    if os.path.lexists(folder / UNFINISHED_FILE):
        raise InputError(
            f"{folder} is only part of a set, since `generate` has not finished there; "
            "wait for it, or run it again"
        )


@contextmanager
def _filling(task: SolverTask, folder: Path) -> Iterator[None]:
    """Marks the folder as unfinished, which also lets a later call replace what a killed one left.

    A draft folder that is renamed would not do: the caller's may be a mount point, have permissions
    of its own, or be some program's working directory.
    """
    marker = folder / UNFINISHED_FILE
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with forks.locked(folder):
            ours = _generated_files(task, folder) if marker.is_file() else []
            if set(folder.iterdir()) - set(ours):
                raise InputError(f"the folder {folder} is not empty; name a new one")
            marker.touch()
            _remove(ours[:-1])
            try:
                yield
            except BaseException:
                with suppress(OSError):
                    _remove(_generated_files(task, folder))
                raise
            marker.unlink()
    except BlockingIOError:
        raise InputError(f"another `generate` is writing to {folder}") from None
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None


def _generated_files(task: SolverTask, folder: Path) -> list[Path]:
    """Those of the folder's files that `generate` writes. The marker is the last."""

    def is_ours(file: str) -> bool:
        found = (names.name_in(file, pattern) or "" for pattern in task.instance.files)
        is_fixed = file in (REFERENCE_FILE, *task.instance.files)
        return is_fixed or any(map(_GENERATED_NAME.fullmatch, found))

    return [*(path for path in folder.iterdir() if is_ours(path.name)), folder / UNFINISHED_FILE]


def _remove(paths: list[Path]) -> None:
    for path in paths:
        path.unlink()


def require_generator(
    task: SolverTask, seed: int | str | None, size: int | None, difficulty: Difficulty
) -> GeneratorRules:
    rules = task.generator
    if rules is None:
        raise InputError(f"{task.id} has no generator; give a folder of instances")
    if seed == "":
        raise InputError("the seed is empty, so anyone could make the same instances")
    if difficulty not in get_args(Difficulty):
        raise InputError(f"the difficulty must be easy, medium or hard, not {difficulty!r}")
    for each in rules.sizes_for(difficulty) if size is None else (size,):
        if not rules.min_size <= each <= rules.max_size:
            raise InputError(
                f"the size for {task.id} ({rules.size_means}) must be "
                f"from {rules.min_size} to {rules.max_size}, not {each}"
            )
    return rules


def instance_maker(
    task: SolverTask, seed: int | str, size: int | None = None, difficulty: Difficulty = "hard"
) -> Callable[[int], Generated]:
    """A function from an index to that instance of the set. It does not depend on the count."""
    rules = require_generator(task, seed, size, difficulty)
    sizes = rules.sizes_for(difficulty) if size is None else (size,)
    call = _bundled_caller(task) if task.is_bundled else functools.partial(_call_in_worker, task)
    keywords = {"difficulty": difficulty} if call("has_difficulties") else {}
    # An easy set, which may be published, tells nothing about a harder one of the same seed.
    salt = [difficulty] if keywords and difficulty != "easy" else []

    def make(index: int) -> Generated:
        digest = hashlib.sha256(json.dumps([task.id, str(seed), index, *salt]).encode()).digest()
        arguments = int.from_bytes(digest), sizes[index % len(sizes)], index, keywords
        made: Generated | str = call("make", *arguments, len(task.instance.files))
        if isinstance(made, str):
            raise JudgeError(f"{task.folder / _SCRIPT} must return a Generated whose {made}")
        if made.best_known is None and made.answer and not made.is_optimal:
            verdict = check(task, made.files, made.answer)
            if not verdict.ok:
                raise JudgeError(
                    f"the answer of {task.folder / _SCRIPT} is refused: {verdict.reason}"
                )
            return dataclasses.replace(made, best_known=verdict.value)
        return made

    return make


def _bundled_caller(task: SolverTask) -> Callable[..., Any]:
    """Our own generators have no modules beside them and print nothing, so they need no worker."""
    from . import generator_child

    script = task.script(_SCRIPT)

    def call(function: str, *arguments: object) -> Any:
        try:
            return getattr(generator_child, function)(script, *arguments)
        except Exception as error:
            fault = script_fault(task.folder / _SCRIPT, error)
            raise JudgeError(f"the generator failed: {fault}") from error

    return call


def _call_in_worker(task: SolverTask, function: str, *arguments: object) -> Any:
    from tcsexam_fast._host import workers

    program, control = workers.task_program(_CHILD, task.folder / _SCRIPT), Control()
    try:
        with workers.borrowed(program, workers.NO_LIMITS, control) as worker:
            return worker.call(function, *arguments, limits=workers.NO_LIMITS, control=control)
    except workers.WorkerFailed as error:
        raise JudgeError(f"the generator failed: {task.folder}/{error}") from None
