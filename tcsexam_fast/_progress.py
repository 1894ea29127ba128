"""Progress bars on standard error."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

Progress = Callable[[str, int], AbstractContextManager[Callable[[], None]]]
"""Opens a stage of work, given its title and its number of steps."""

_LOG_INTERVAL_S = 30


@contextmanager
def progress_bar(title: str, total: int, shown: bool) -> Iterator[Callable[[], None]]:
    """Yields a function, safe from any thread, that counts one step."""
    if not shown or total == 0:
        yield lambda: None
        return
    from tqdm import tqdm

    # tqdm's default lock is a multiprocessing one, which needs a writable /dev/shm.
    tqdm.set_lock(threading.RLock())
    interval_s = 0.1 if sys.stderr.isatty() else _LOG_INTERVAL_S
    counting = threading.Lock()
    with tqdm(total=total, desc=title, unit="", mininterval=interval_s, miniters=1) as bar:

        def step() -> None:
            with counting:
                bar.update()

        yield step
