"""Handles files that a dead program has left: no link is followed and no mode is trusted."""

import os
import stat

from tcsexam_fast._base.files import PathLike

SANDBOX_PREFIX = "tcsexam-sandbox-"
FOLDER_FLAGS = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW

_KINDS = {
    stat.S_IFDIR: "a folder",
    stat.S_IFLNK: "a symbolic link",
    stat.S_IFIFO: "a named pipe",
    stat.S_IFSOCK: "a socket",
    stat.S_IFCHR: "a device",
    stat.S_IFBLK: "a device",
    stat.S_IFREG: "a file",
}


class NotAFile(Exception):
    """Something other than a regular file lies where an answer should be."""


def open_answer(path: PathLike) -> int:
    """Return a descriptor for reading the regular file at `path`.

    Raises FileNotFoundError, or NotAFile naming what lies there. The file is never a link, and
    inside a sandbox's folders neither is any folder on the way to it.
    """
    path = os.fspath(path)
    start = path.find(SANDBOX_PREFIX)
    while start >= 0 and (start := path.find("/", start + 1)) >= 0:
        _require_kind(path[:start], stat.S_IFDIR, "a folder")
    mode = _require_kind(path, stat.S_IFREG, "a regular file")
    flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
    try:
        return os.open(path, flags)
    except PermissionError:
        os.chmod(path, stat.S_IMODE(mode) | stat.S_IRUSR)
        return os.open(path, flags)


def _require_kind(path: str, kind: int, wanted: str) -> int:
    mode = os.lstat(path).st_mode
    if stat.S_IFMT(mode) != kind:
        found = _KINDS.get(stat.S_IFMT(mode), "a special file")
        raise NotAFile(f"{os.path.basename(path)} is {found}, not {wanted}")
    return mode


def remove_tree(path: PathLike, *, dir_fd: int | None = None) -> None:
    """Remove whatever lies at `path`, if anything."""
    try:
        is_folder = stat.S_ISDIR(os.lstat(path, dir_fd=dir_fd).st_mode)
    except FileNotFoundError:
        return
    if is_folder:
        empty_folder(path, dir_fd=dir_fd)
        os.rmdir(path, dir_fd=dir_fd)
    else:
        os.unlink(path, dir_fd=dir_fd)


def open_own_folder(path: PathLike, dir_fd: int | None = None) -> int:
    """Open a folder, and give its owner full access if that was taken away."""
    try:
        folder = os.open(path, FOLDER_FLAGS, dir_fd=dir_fd)
    except PermissionError:
        os.chmod(path, stat.S_IRWXU, dir_fd=dir_fd)
        return os.open(path, FOLDER_FLAGS, dir_fd=dir_fd)
    if os.fstat(folder).st_mode & stat.S_IRWXU != stat.S_IRWXU:
        os.fchmod(folder, stat.S_IRWXU)
    return folder


def empty_folder(path: PathLike, *, dir_fd: int | None = None) -> None:
    """Remove all that is in a folder. Any depth takes one descriptor and no recursion."""
    folder = open_own_folder(path, dir_fd)
    try:
        remaining = [_remove_files(folder)]  # For each level, the folders yet to be removed.
        while remaining[0]:
            if remaining[-1]:
                folder, left = open_own_folder(remaining[-1][-1], folder), folder
                os.close(left)
                remaining.append(_remove_files(folder))
            else:
                folder, left = os.open("..", FOLDER_FLAGS, dir_fd=folder), folder
                os.close(left)
                remaining.pop()
                os.rmdir(remaining[-1].pop(), dir_fd=folder)
    finally:
        os.close(folder)


def _remove_files(folder: int) -> list[str]:
    """Remove all but the subfolders, and return their names."""
    subfolders = []
    for name in os.listdir(folder):
        try:
            os.unlink(name, dir_fd=folder)
        except (IsADirectoryError, PermissionError):
            subfolders.append(name)
    return subfolders
