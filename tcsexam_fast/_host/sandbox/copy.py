"""The disposable copy of a submission's folder, where no overlay can be mounted.

Copying a large tree for every run would cost more than the run. So one copy is kept, and before
each run only what differs is put right. A program cannot set a file's change time, so an unchanged
one proves an unchanged file, provided that the file system's clock has moved on since the copy.
"""

import os
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tcsexam_fast._base import forks

from .files import FOLDER_FLAGS, open_own_folder, remove_tree
from .room import Copier

_DEEPEST_NESTING = 128  # As in the launcher, which takes a deeper tree for too large.
_PERMISSION_BITS = 0o777
_TICK_PAUSE_S = 0.001

_Signature = tuple[int, ...]
_Place = tuple[str, ...]


def _signature(status: os.stat_result) -> _Signature:
    return (status.st_dev, status.st_ino, status.st_ctime_ns, status.st_mtime_ns, status.st_size)


@contextmanager
def _closing(descriptor: int) -> Iterator[int]:
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _statuses(folder: int) -> dict[str, os.stat_result]:
    return {name: os.lstat(name, dir_fd=folder) for name in os.listdir(folder)}


class WorkingCopy:
    """A folder that is made equal to another, again and again."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._known: dict[_Place, tuple[_Signature, _Signature]] = {}  # Of source and copy.
        self._newest_change_ns = 0

    def distrust(self) -> None:
        """Copy every file afresh next time."""
        self._known = {}

    def restore(self, source: str) -> None:
        """Make the copy equal to `source` in names, contents, modes and modification times.

        Raises NoRoom.
        """
        self._copier = Copier(self._path)
        before, self._known = self._known, {}
        self._newest_change_ns = 0
        with (
            _closing(os.open(source, FOLDER_FLAGS)) as original,
            _closing(open_own_folder(self._path)) as copy,
        ):
            self._restore_folder(original, copy, (), before)
            if self._newest_change_ns:
                self._await_tick(copy)

    def _restore_folder(
        self,
        original: int,
        copy: int,
        place: _Place,
        before: dict[_Place, tuple[_Signature, _Signature]],
    ) -> None:
        wanted = _statuses(original) if len(place) < _DEEPEST_NESTING else {}
        present = _statuses(copy)
        for name in present.keys() - wanted.keys():
            remove_tree(name, dir_fd=copy)
        for name, status in wanted.items():
            inner = (*place, name)
            found = present.get(name)
            if stat.S_ISDIR(status.st_mode):
                if found is None or not stat.S_ISDIR(found.st_mode):
                    remove_tree(name, dir_fd=copy)
                    self._copier.count_entry()
                    os.mkdir(name, dir_fd=copy)
                with (
                    _closing(os.open(name, FOLDER_FLAGS, dir_fd=original)) as inner_original,
                    _closing(open_own_folder(name, copy)) as inner_copy,
                ):
                    self._restore_folder(inner_original, inner_copy, inner, before)
            elif found and before.get(inner) == (_signature(status), _signature(found)):
                self._known[inner] = before[inner]
            else:
                remove_tree(name, dir_fd=copy)
                if _copy_entry(name, status, original, copy, self._copier):
                    made = os.lstat(name, dir_fd=copy)
                    self._known[inner] = (_signature(status), _signature(made))
                    self._newest_change_ns = max(self._newest_change_ns, made.st_ctime_ns)
        _copy_attributes(os.fstat(original), copy, extra_mode=0 if place else stat.S_IRWXU)

    def _await_tick(self, copy: int) -> None:
        mode = stat.S_IMODE(os.fstat(copy).st_mode)
        while True:
            os.fchmod(copy, mode)
            if os.fstat(copy).st_ctime_ns != self._newest_change_ns:
                return
            time.sleep(_TICK_PAUSE_S)


def _copy_entry(
    name: str, status: os.stat_result, original: int, copy: int, copier: Copier
) -> bool:
    """Copy a file or a link; return False for anything else, which is left out."""
    copier.count_entry()
    if stat.S_ISLNK(status.st_mode):
        os.symlink(os.readlink(name, dir_fd=original), name, dir_fd=copy)
        times = (status.st_atime_ns, status.st_mtime_ns)
        os.utime(name, ns=times, dir_fd=copy, follow_symlinks=False)
        return True
    if not stat.S_ISREG(status.st_mode):
        return False
    with (
        forks.held_off(),
        _closing(os.open(name, os.O_RDONLY | os.O_NOFOLLOW, dir_fd=original)) as reader,
        _closing(os.open(name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, dir_fd=copy)) as writer,
    ):
        copier.copy(reader, writer)
        _copy_attributes(status, writer)
    return True


def _copy_attributes(status: os.stat_result, target: int, extra_mode: int = 0) -> None:
    os.fchmod(target, status.st_mode & _PERMISSION_BITS | extra_mode)
    os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))
