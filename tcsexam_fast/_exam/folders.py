"""Finds the attempts in FOLDER/MODEL/TASK/ATTEMPT/, and the submission within each.

The three levels are the examiner's. What lies inside an attempt is a stranger's, so no link there
is followed, and what even its owner cannot read is not there.
"""

import stat
from collections.abc import Collection
from pathlib import Path

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.trees import is_closed, is_readable
from tcsexam_fast._runs.entries import Label
from tcsexam_fast._solver.submission import kind_of
from tcsexam_fast._verify.lean.task import is_lean_name

_FORMULA_STARTS = ("=", "+", "-", "@")


def find_attempts(root: Path, task_ids: Collection[str]) -> tuple[dict[Label, Path], list[str]]:
    """Each attempt's folder, and the models. An empty attempt is missing work."""
    models = [folder.name for folder in _subfolders(root)]
    attempts = {
        Label(task.name, model, attempt.name): attempt
        for model in models
        for task in _subfolders(root / model)
        if task.name in task_ids
        for attempt in _attempts_at(task)
    }
    if not attempts:
        raise InputError(f"{root} has no attempt at a task of the suite, as MODEL/TASK/ATTEMPT/")
    return attempts, models


def solver_in(attempt: Path) -> Path:
    """A lone source file or program, or else the tree, which may lie in a folder `app`."""
    tree = _tree_in(attempt)
    entries = _content(tree)
    is_lone_file = len(entries) == 1 and is_readable(stat.S_IFREG, entries[0])
    return (
        entries[0]
        if is_lone_file and entries[0].name != "build.sh" and kind_of(entries[0])
        else tree
    )


def files_in(attempt: Path) -> list[Path]:
    """`Task/Basic.lean` if there is one; else the Lean files at the top; else all files there."""
    tree = _tree_in(attempt)
    proof = tree / "Task" / "Basic.lean"
    if is_readable(stat.S_IFDIR, proof.parent) and is_readable(stat.S_IFREG, proof):
        return [proof]
    files = [path for path in _content(tree) if is_readable(stat.S_IFREG, path)]
    return [path for path in files if is_lean_name(path.name)] or files


def _tree_in(attempt: Path) -> Path:
    app = attempt / "app"
    return app if _content(attempt) == [app] and is_readable(stat.S_IFDIR, app) else attempt


def _attempts_at(task: Path) -> list[Path]:
    attempts = _subfolders(task)
    if loose := [path for path in _entries(task) if path not in attempts]:
        raise InputError(f"{loose[0]} must lie in an attempt's folder, such as {task / '1'}")
    return [attempt for attempt in attempts if _is_closed(attempt) or _entries(attempt)]


def _subfolders(folder: Path) -> list[Path]:
    found = [path for path in _entries(folder) if path.is_dir()]
    for path in found:
        # These names become cells of the attempt table.
        name = path.name
        if not name.isprintable() or name != name.strip() or name.startswith(_FORMULA_STARTS):
            raise InputError(f"rename {str(path)!r}: a table could not hold its name as plain text")
    return found


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise InputError(f"cannot list {folder}: {error.strerror}") from None


def _content(tree: Path) -> list[Path]:
    return [] if _is_closed(tree) else _entries(tree)


def _is_closed(path: Path) -> bool:
    return is_closed(path, path.stat().st_mode)
