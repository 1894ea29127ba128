"""The one walk over files: lists a tree, and hashes it.

An untrusted tree's links stay links and are never followed. Whatever about it would stop the judge
(its size, its depth, a pipe, a mode that shuts out its own owner) makes it `Unfit`, which costs a
submission its score and stops nothing else.
"""

import errno
import os
import stat
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from . import digests
from .errors import InputError
from .files import PathLike

MAX_BYTES = 8 << 30
MAX_ENTRIES = 1_000_000
MAX_DEPTH = 100
MAX_PATH_BYTES = 2048
_MAX_LINKS = 40

Entry = tuple[str, os.stat_result]
"""A path below the root, which is ".", and what lies there."""


class Unfit(Exception):
    """The submission's own fault."""


def is_closed(path: PathLike, mode: int) -> bool:
    """Whether it cannot be read even by its owner. Other denials are the caller's to mend."""
    if stat.S_ISDIR(mode):
        bits, access = stat.S_IRUSR | stat.S_IXUSR, os.R_OK | os.X_OK
    else:
        bits, access = stat.S_IRUSR, os.R_OK
    return mode & bits != bits and not os.access(path, access, effective_ids=True)


def is_readable(kind: int, path: Path) -> bool:
    """Whether a file or a folder, as `kind` says, lies there itself and can be read."""
    if not os.path.lexists(path):
        return False
    mode = path.lstat().st_mode
    return stat.S_IFMT(mode) == kind and not is_closed(path, mode)


def visible_entries(folder: Path) -> list[Path]:
    """Without hidden names. What even its owner cannot read is not there."""
    try:
        if is_closed(folder, folder.stat().st_mode):
            return []
        return sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise InputError(f"cannot list {folder}: {error.strerror}") from None


def listed(root: Path) -> list[Entry]:
    """An untrusted root and all below it, each folder before its content."""
    entries = []
    total_bytes = 0
    for name, status in _walk(root, ".", root.stat(), lambda path: False):
        shown, mode = "the submission" if name == "." else name.removeprefix("./"), status.st_mode
        if not (stat.S_ISDIR(mode) or stat.S_ISREG(mode) or stat.S_ISLNK(mode)):
            raise Unfit(f"{shown} is not a file or a folder")
        if is_closed(root / name, mode):
            raise Unfit(f"{shown} cannot be read: its mode is {stat.filemode(mode)}")
        if name.count("/") > MAX_DEPTH or len(os.fsencode(name)) > MAX_PATH_BYTES:
            raise Unfit(
                f"a path in the submission passes {MAX_DEPTH} levels or {MAX_PATH_BYTES} bytes"
            )
        entries.append((name, status))
        total_bytes += status.st_size
        if total_bytes > MAX_BYTES:
            raise Unfit(f"the submission passes {MAX_BYTES >> 30} GB")
        if len(entries) - 1 > MAX_ENTRIES:
            raise Unfit(f"the submission has more than {MAX_ENTRIES:,} files and folders")
    return entries


def digest(root: Path) -> str:
    """Of an untrusted file or folder: names, contents, link targets and the executable bit."""
    try:
        entries = listed(root)
        if not root.is_dir():
            return digests.of_file(root)
        return digests.of_each(
            (name, _content(f"{root}/{name}", status.st_mode), status.st_mode & stat.S_IXUSR)
            for name, status in entries
        )
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from None


def trusted_files(root: Path, is_skipped: Callable[[Path], bool] = lambda _: False) -> list[Path]:
    """The files below a trusted folder, and the links to files."""
    paths = (root / name for name, _ in _walk(root, ".", root.stat(), is_skipped))
    return sorted(path for path in paths if path.is_file())


def digest_of_files(root: Path, paths: Iterable[Path]) -> str:
    """Of their names below the root, and their contents."""
    return digests.of_each((str(path.relative_to(root)), digests.of_file(path)) for path in paths)


def resolved(path: str, target_of: Callable[[str], str | None]) -> str:
    """Follow links as the kernel does. `target_of` reads one, and gives None for anything else."""
    place, parts, num_links = "/", path.split("/"), 0
    while parts:
        step = os.path.normpath(os.path.join(place, parts.pop(0)))
        if (target := target_of(step)) is None:
            place = step
        elif (num_links := num_links + 1) > _MAX_LINKS:
            raise OSError(errno.ELOOP, os.strerror(errno.ELOOP), path)
        else:
            place = "/" if target.startswith("/") else place
            parts[:0] = target.split("/")
    return place


def link_target(path: PathLike) -> str | None:
    return os.readlink(path) if os.path.islink(path) else None


def resolved_in(root: Path, path: str) -> str:
    """With `root` as "/", so that no link leads out of it."""
    return resolved(path, lambda step: link_target(f"{root}{step}"))


def within(root: Path, path: str) -> Path:
    """Where on the host that is."""
    return root / resolved_in(root, path).lstrip("/")


def _walk(
    root: Path, name: str, status: os.stat_result, is_skipped: Callable[[Path], bool]
) -> Iterator[Entry]:
    yield name, status
    for child in sorted(os.listdir(root / name)) if stat.S_ISDIR(status.st_mode) else ():
        if not is_skipped(path := root / name / child):
            yield from _walk(root, f"{name}/{child}", os.lstat(path), is_skipped)


def _content(path: str, mode: int) -> str:
    if stat.S_ISLNK(mode):
        return f"link to {os.readlink(path)}"
    return digests.of_file(path) if stat.S_ISREG(mode) else "folder"
