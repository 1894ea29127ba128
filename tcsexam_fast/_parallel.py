"""A parallel map that streams: results come in order, as soon as each is ready."""

import queue
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from ._native import Cancellation, Cancelled

Item = TypeVar("Item")
Result = TypeVar("Result")

POLL_S = 0.02
_AHEAD_PER_THREAD = 16


def ordered_map(
    function: Callable[[Item, Cancellation], Result],
    items: Iterable[Item],
    threads: int,
    cancel: Cancellation | None = None,
) -> Iterator[Result]:
    """Yield `function(item, stop)` for each item, reading only a bounded number ahead.

    A thread of its own draws the items, so a result never waits for the next item to arrive.
    `stop` is raised when the caller cancels, is interrupted or abandons the iterator.
    """
    stop = Cancellation()
    pending: queue.SimpleQueue[Future[Result] | BaseException | None] = queue.SimpleQueue()
    room = threading.Semaphore(_AHEAD_PER_THREAD * threads)
    pool = ThreadPoolExecutor(threads)

    def feed() -> None:
        try:
            for item in items:
                room.acquire()
                pending.put(pool.submit(function, item, stop))  # Raises after the shutdown.
            pending.put(None)
        except BaseException as error:
            pending.put(error)

    threading.Thread(target=feed, daemon=True).start()
    try:
        while (entry := _wait(pending.get, cancel)) is not None:
            if isinstance(entry, BaseException):
                raise entry
            _wait(entry.exception, cancel)
            yield entry.result()
            room.release()
    finally:
        stop.cancel()
        pool.shutdown(cancel_futures=True)
        room.release()


def _wait(poll: Callable[..., Result], cancel: Cancellation | None) -> Result:
    while not (cancel and cancel.cancelled):
        try:
            return poll(timeout=POLL_S)
        except (queue.Empty, TimeoutError):
            continue
    raise Cancelled("cancelled")
