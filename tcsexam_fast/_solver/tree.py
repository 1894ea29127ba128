"""Lists, hashes and copies a submitted file or folder. Links stay links and are never followed.

The tree is a stranger's. Whatever about it would stop the judge (its size, its depth, a pipe, a
mode that shuts out its own owner) makes it `Unfit`, which costs the submission its score and
stops nothing else.
"""

import os
import stat
from collections.abc import Iterator
from pathlib import Path

from tcsexam_fast._base import digests, forks
from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._host.sandbox import Copier

_MOST_BYTES = 8 << 30
_MOST_ENTRIES = 1_000_000
_DEEPEST_NESTING = 100
_LONGEST_PATH_BYTES = 2048

_Entry = tuple[str, os.stat_result]
"""A path below the root, and what lies there."""


class Unfit(Exception):
    """The submission's own fault."""


def is_closed(path: PathLike, mode: int) -> bool:
    """Whether it cannot be read even by its owner. Other denials are the caller's to mend."""
    if stat.S_ISDIR(mode):
        bits, access = stat.S_IRUSR | stat.S_IXUSR, os.R_OK | os.X_OK
    else:
        bits, access = stat.S_IRUSR, os.R_OK
    return mode & bits != bits and not os.access(path, access, effective_ids=True)


def digest(root: Path) -> str:
    """Covers names, contents, link targets and the executable bit, but not times."""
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


def copy_folder(root: Path, target: Path) -> None:
    """`target` is an empty folder. Modification times are kept, since `make` decides by them."""
    entries, copier = listed(root), Copier(target)
    for name, status in entries:
        copier.count_entry()
        source, copy = f"{root}/{name}", f"{target}/{name}"
        if stat.S_ISDIR(status.st_mode):
            os.makedirs(copy, exist_ok=True)
        elif stat.S_ISLNK(status.st_mode):
            os.symlink(os.readlink(source), copy)
        else:
            copy_file(source, copy, copier)
            os.chmod(copy, status.st_mode & 0o777 | stat.S_IRUSR | stat.S_IWUSR)
    for name, status in entries:
        copy_times(status, f"{target}/{name}")


def copy_file(source: PathLike, target: PathLike, copier: Copier) -> None:
    with forks.held_off(), open(source, "rb", 0) as reader, open(target, "wb", 0) as writer:
        copier.copy(reader.fileno(), writer.fileno())


def copy_times(status: os.stat_result, target: PathLike) -> None:
    os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns), follow_symlinks=False)


def listed(root: Path) -> list[_Entry]:
    """The root and all below it, each folder before its content."""
    entries = []
    total_bytes = 0
    for name, status in _walk(root, ".", root.stat()):
        entries.append((name, status))
        total_bytes += status.st_size
        if total_bytes > _MOST_BYTES:
            raise Unfit(f"the submission passes {_MOST_BYTES >> 30} GB")
        if len(entries) - 1 > _MOST_ENTRIES:
            raise Unfit(f"the submission has more than {_MOST_ENTRIES:,} files and folders")
    return entries


def _walk(root: Path, name: str, status: os.stat_result) -> Iterator[_Entry]:
    path = str(root) if name == "." else f"{root}/{name}"
    mode = status.st_mode
    shown = "the submission" if name == "." else name.removeprefix("./")
    if not (stat.S_ISDIR(mode) or stat.S_ISREG(mode) or stat.S_ISLNK(mode)):
        raise Unfit(f"{shown} is not a file or a folder")
    if is_closed(path, mode):
        raise Unfit(f"{shown} cannot be read: its mode is {stat.filemode(mode)}")
    yield name, status
    for child in sorted(os.listdir(path)) if stat.S_ISDIR(mode) else ():
        inner = f"{name}/{child}"
        if inner.count("/") > _DEEPEST_NESTING or len(os.fsencode(inner)) > _LONGEST_PATH_BYTES:
            raise Unfit(
                f"a path in the submission passes {_DEEPEST_NESTING} levels "
                f"or {_LONGEST_PATH_BYTES} bytes"
            )
        yield from _walk(root, inner, os.lstat(f"{path}/{child}"))


def _content(path: str, mode: int) -> str:
    if stat.S_ISLNK(mode):
        return f"link to {os.readlink(path)}"
    return digests.of_file(path) if stat.S_ISREG(mode) else "folder"
