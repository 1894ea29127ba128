"""Progress on standard error: a bar on a terminal, and a plain line now and then in a log."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import timedelta

Progress = Callable[[str, int], AbstractContextManager[Callable[[], None]]]
"""Opens a stage of work, given its title and its number of steps."""

_LOG_INTERVAL_S = 30


@contextmanager
def progress_bar(title: str, total: int, shown: bool) -> Iterator[Callable[[], None]]:
    """Yields a function, safe from any thread, that counts one step."""
    if not (shown and total and sys.stderr):
        yield lambda: None
        return
    counting = threading.Lock()
    with (_bar if sys.stderr.isatty() else _log_lines)(title, total) as count:

        def step() -> None:
            with counting:
                count()

        yield step


def no_progress(title: str, total: int) -> AbstractContextManager[Callable[[], None]]:
    return progress_bar(title, total, shown=False)


@contextmanager
def _bar(title: str, total: int) -> Iterator[Callable[[], object]]:
    from tqdm import tqdm

    # tqdm's default lock is a multiprocessing one, which needs a writable /dev/shm.
    tqdm.set_lock(threading.RLock())
    with tqdm(total=total, desc=title, unit="", miniters=1) as bar:
        yield bar.update


@contextmanager
def _log_lines(title: str, total: int) -> Iterator[Callable[[], object]]:
    """A short stage says nothing. One that has said something also says when it is done."""
    start_s = said_s = time.monotonic()
    done = 0

    def count() -> None:
        nonlocal done, said_s
        done, now_s = done + 1, time.monotonic()
        if now_s - said_s >= _LOG_INTERVAL_S or (done == total and said_s > start_s):
            said_s, taken = now_s, timedelta(seconds=round(now_s - start_s))
            print(f"{title}: {done} of {total} after {taken}", file=sys.stderr, flush=True)

    yield count
