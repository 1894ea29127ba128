"""Files that are made once, however many threads and processes ask for them at the same time."""

import fcntl
import time
from collections.abc import Callable
from pathlib import Path

from .. import _host
from .._native import Cancellation, Cancelled
from .._parallel import POLL_S


def cached(name: str, make: Callable[[Path], None], stop: Cancellation) -> Path:
    """`make` writes the path that it is given. The result appears whole or not at all."""
    path = (_host.cache_folder() / "lean" / name).resolve()
    if path.exists():
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    lock_path = path.with_suffix(".lock")
    with open(lock_path, "w") as lock:
        while not _try_to_lock(lock.fileno()):
            if stop.cancelled:
                raise Cancelled("cancelled")
            time.sleep(POLL_S)
        if not path.exists():
            draft = path.with_suffix(".draft")
            make(draft)
            draft.rename(path)
        lock_path.unlink(missing_ok=True)  # Whoever comes later finds the file itself.
    return path


def _try_to_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
