"""Tells what kind of submission a path is, and copies it to where it will be built."""

import os
import re
import shutil
import stat
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from .. import _digests
from .._errors import InputError
from .._files import PathLike
from .task import SolverTask

Kind = Literal["folder", "c++", "python", "executable"]

BASELINE = "baseline"
PROGRAM = "solver"
FILE_OF_KIND = {"c++": "solver.cpp", "python": "solver.py", "executable": PROGRAM}
_KIND_OF_SUFFIX: dict[str, Kind] = {".cpp": "c++", ".cc": "c++", ".cxx": "c++", ".py": "python"}
_EXECUTABLE_STARTS = (b"#!", b"\x7fELF")
# Not the end of a longer path, but also behind a compiler flag such as -I.
_APP_PATH = re.compile(rb"(?:(?<![\w./})-])|(?<=\s-[ILo]))/app(?![\w.-])")
_LARGEST_RELOCATED_BYTES = 16 << 20


@dataclass(frozen=True, slots=True)
class Submission:
    path: Path
    kind: Kind
    digest: str
    is_baseline: bool = False


def find_submission(task: SolverTask, submission: PathLike) -> Submission:
    if submission == BASELINE:
        return baseline_of(task)
    path = Path(submission).absolute()
    return Submission(path, _required_kind(path), _digests.of_tree(path))


def baseline_of(task: SolverTask) -> Submission:
    for name in (f"{BASELINE}.cpp", f"{BASELINE}.py", BASELINE):
        if (path := task.folder / name).exists():
            return Submission(path, _required_kind(path), _digests.of_tree(path), is_baseline=True)
    raise InputError(
        f"{task.folder} has no baseline.cpp or baseline.py; add one, or give B for every instance"
    )


def copy_into(submission: Submission, app: Path) -> None:
    """Keep modification times, by which `make` decides. Links stay links and are never followed.

    Raises ValueError for a pipe, socket or device in the tree.
    """
    if submission.kind != "folder":
        target = app / FILE_OF_KIND[submission.kind]
        shutil.copyfile(submission.path, target)
        target.chmod(0o755)
        return
    folders = [(submission.path, app)]
    for source_folder, target_folder in folders:
        for source in source_folder.iterdir():
            target = target_folder / source.name
            mode = source.lstat().st_mode
            if stat.S_ISDIR(mode):
                target.mkdir()
                folders.append((source, target))
            elif stat.S_ISLNK(mode):
                target.symlink_to(source.readlink())
            elif stat.S_ISREG(mode):
                shutil.copyfile(source, target)
                target.chmod(mode & 0o777 | stat.S_IRUSR | stat.S_IWUSR)
                _copy_times(source.stat(), target)
            else:
                raise ValueError(f"{source.relative_to(submission.path)} is not a file or a folder")
    for source_folder, target_folder in folders:
        _copy_times(source_folder.stat(), target_folder)


def relocate(app: Path) -> None:
    """Make the tree's text files say where it really lies, wherever they say /app."""
    for folder, _, file_names in os.walk(app):
        for path in (Path(folder, name) for name in file_names):
            status = path.lstat()
            if not stat.S_ISREG(status.st_mode) or status.st_size > _LARGEST_RELOCATED_BYTES:
                continue
            content = path.read_bytes()
            if b"\0" not in content and _APP_PATH.search(content):
                path.write_bytes(_APP_PATH.sub(lambda _: bytes(app), content))
                _copy_times(status, path)


def _copy_times(status: os.stat_result, target: Path) -> None:
    os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))


def kind_of(path: Path) -> Kind | None:
    if path.is_dir():
        return "folder"
    if not path.is_file():
        raise InputError(f"there is no submission at {path}")
    if kind := _KIND_OF_SUFFIX.get(path.suffix.lower()):
        return kind
    try:
        with path.open("rb") as file:
            if file.read(4).startswith(_EXECUTABLE_STARTS):
                return "executable"
    except OSError as error:
        raise InputError(f"cannot read the submission {path}: {error.strerror}") from None
    return None


def _required_kind(path: Path) -> Kind:
    if kind := kind_of(path):
        return kind
    raise InputError(
        f"{path} is no solver: wanted a folder, a .cpp or .py file, a compiled program, "
        f"a script that starts with #!, or the word {BASELINE}"
    )
