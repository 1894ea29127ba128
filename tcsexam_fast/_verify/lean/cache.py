"""Files that are made once, however many threads and processes ask for them at the same time."""

import os
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from tcsexam_fast._base import forks, places
from tcsexam_fast._base.parallel import POLL_S
from tcsexam_fast._native import Cancellation, Cancelled


def cached(name: str, make: Callable[[Path], None], stop: Cancellation) -> Path:
    """`make` writes the path that it is given. The result appears whole or not at all."""
    path = (places.cache_folder() / "lean" / name).resolve()
    if path.exists():
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    lock_path = path.with_suffix(".lock")
    with ExitStack() as held:
        while not _try_to_lock(lock_path, held):
            if stop.cancelled:
                raise Cancelled("cancelled")
            time.sleep(POLL_S)
        if not path.exists():
            draft = path.with_suffix(".draft")
            make(draft)
            draft.rename(path)
        lock_path.unlink(missing_ok=True)  # Whoever comes later finds the file itself.
    return path


def _try_to_lock(path: Path, held: ExitStack) -> bool:
    try:
        held.enter_context(forks.locked(path, os.O_WRONLY | os.O_CREAT))
    except BlockingIOError:
        return False
    return True
