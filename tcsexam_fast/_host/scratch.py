"""Scratch folders that do not pile up when their owners are killed.

An owner holds a lock on its folder, which the kernel releases however the owner ends. So a folder
that can be locked is abandoned, and the next owner removes it.
"""

import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from tcsexam_fast._base import forks
from tcsexam_fast._native import Cancellation

from .sandbox import FOLDER_FLAGS, remove_tree

_PREFIX = "tcsexam-work-"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    owner = os.getpid()
    with forks.held_off():  # On its first use, tempfile takes a lock.
        parent = Path(tempfile.gettempdir()).resolve()
        unnamed = Path(tempfile.mkdtemp(prefix="tcsexam-new-", dir=parent))
    # It gets the name that others look for only once it is locked.
    with forks.locked(unnamed, FOLDER_FLAGS):
        folder = unnamed.rename(parent / f"{_PREFIX}{os.urandom(8).hex()}")
        try:
            _remove_abandoned(parent)
            yield folder
        finally:
            if os.getpid() == owner:
                remove_tree(folder)


def shared_path(token: str) -> Path:
    return Path(tempfile.gettempdir()).resolve() / f"{_PREFIX}{token}"


@contextmanager
def shared_folder(token: str) -> Iterator[Path]:
    """A folder that several processes hold together. It is abandoned once none of them does."""
    folder = shared_path(token)
    while True:
        folder.mkdir(mode=0o700, exist_ok=True)
        with ExitStack() as held:
            with suppress(FileNotFoundError):  # Another command was just removing it.
                held.enter_context(
                    forks.locked(folder, FOLDER_FLAGS, is_shared=True, wait_until=Cancellation())
                )
            if not folder.exists():
                continue
            if folder.lstat().st_uid != os.geteuid():
                raise PermissionError(f"{folder} belongs to another user")
            yield folder
            return


def _remove_abandoned(parent: Path) -> None:
    for other in parent.glob(f"{_PREFIX}*"):
        with suppress(OSError), forks.locked(other, FOLDER_FLAGS):
            if other.lstat().st_uid == os.geteuid():
                remove_tree(other)
