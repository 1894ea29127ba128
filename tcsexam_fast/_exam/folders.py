"""Finds the attempts in FOLDER/MODEL/TASK/ATTEMPT/, and the folder that the model left in each.

The three levels are the examiner's. What lies inside an attempt is untrusted, so no link there is
followed, and what even its owner cannot read is not there.
"""

import stat
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

from tcsexam_fast._base import trees
from tcsexam_fast._base.errors import InputError
from tcsexam_fast._catalogue.track import Track
from tcsexam_fast._runs.entries import Label

from .artifacts import collected_app

_FORMULA_STARTS = ("=", "+", "-", "@")
_ARCHIVE_SUFFIXES = (".tar", ".tar.gz", ".tgz", ".tar.xz", ".tar.bz2", ".tar.zst", ".zip", ".7z")
_MAX_SEARCHED_FOLDERS = 200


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
    return attempts, models


def app_in(attempt: Path, track: Track) -> Path:
    """The attempt itself, its lone folder `app`, or what Harbor collected there.

    A submission that lies in some other way would score 0 through no fault of its own, so it is
    refused.
    """
    entries, app, artifacts = trees.visible_entries(attempt), attempt / "app", attempt / "artifacts"
    if entries == [app] and _is_folder(app):
        return app
    for folder in (attempt, artifacts) if _is_folder(artifacts) else (attempt,):
        if collected := collected_app(folder):
            if not _is_folder(collected):
                raise InputError(f"{collected} is no folder that can be read")
            return collected
    if len(entries) == 1 and entries[0].name.endswith(_ARCHIVE_SUFFIXES):
        raise InputError(f"{entries[0]} is an archive; unpack it there")
    found = track.submission_in(attempt)
    if found and not (_is_folder(app) and all(path.parent == attempt for path in found)):
        return attempt
    below = [app] if found else islice(_folders_below(attempt), _MAX_SEARCHED_FOLDERS)
    if nested := next((folder for folder in below if track.submission_in(folder)), None):
        raise InputError(
            f"the layout of {attempt} is unknown: its submission seems to lie in "
            f"{nested.relative_to(attempt)}; move that to the top, or into a lone folder `app`"
        )
    return attempt


def _folders_below(folder: Path) -> Iterator[Path]:
    """The nearest come first."""
    level = [folder]
    while level:
        level = [path for each in level for path in trees.visible_entries(each) if _is_folder(path)]
        yield from level


def _is_folder(path: Path) -> bool:
    return trees.is_readable(stat.S_IFDIR, path)


def _attempts_at(task: Path) -> list[Path]:
    attempts = _subfolders(task)
    if loose := [path for path in _entries(task) if path not in attempts]:
        raise InputError(f"{loose[0]} must lie in an attempt's folder, such as {task / '1'}")
    return [each for each in attempts if _is_closed(each) or _entries(each)]


def _subfolders(folder: Path) -> list[Path]:
    found = [path for path in _entries(folder) if path.is_dir()]
    for path in found:
        # These names become cells of the attempt table.
        name = path.name
        if not name.isprintable() or name != name.strip() or name.startswith(_FORMULA_STARTS):
            raise InputError(f"rename {str(path)!r}: a table could not hold its name as plain text")
    return found


def _entries(folder: Path) -> list[Path]:
    if folder.is_dir() and _is_closed(folder):
        raise InputError(f"cannot list {folder}: Permission denied")
    return trees.visible_entries(folder)


def _is_closed(path: Path) -> bool:
    return trees.is_closed(path, path.stat().st_mode)
