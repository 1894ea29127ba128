"""Scratch folders that do not pile up when their owners are killed.

An owner holds a lock on its folder, which the kernel releases however the owner ends. So a folder
that can be locked is abandoned, and the next owner removes it.
"""

import fcntl
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ._sandbox import remove_tree

_PREFIX = "tcsexam-work-"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    parent = Path(tempfile.gettempdir()).resolve()
    for other in parent.glob(f"{_PREFIX}*"):
        with suppress(OSError), _locked(other):
            if other.lstat().st_uid == os.geteuid():
                remove_tree(other)
    # It gets the name that others look for only once it is locked.
    unnamed = Path(tempfile.mkdtemp(prefix="tcsexam-new-", dir=parent))
    with _locked(unnamed):
        folder = unnamed.rename(parent / f"{_PREFIX}{os.urandom(8).hex()}")
        try:
            yield folder
        finally:
            remove_tree(folder)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)
