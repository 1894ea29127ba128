"""The one pool of threads: a parallel map that streams its results as soon as each is ready.

Each thread that is woken takes the GIL, and perhaps a core, from a worker. So while the workers
have a backlog, results are handed over and new items are drawn in bursts.
"""

import itertools
import os
import queue
import threading
import time
import weakref
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Generic, TypeVar

from tcsexam_fast._native import Cancellation, Cancelled

from .errors import InputError
from .forks import POLL_S as POLL_S

Item = TypeVar("Item")
Result = TypeVar("Result")

_BURST_S = POLL_S
_AHEAD_PER_THREAD = 32
_BACKLOG_PER_THREAD = 2


def ordered_map(
    function: Callable[[Item, Cancellation], Result],
    items: Iterable[Item],
    threads: int,
    cancel: Cancellation | None = None,
    abort: Callable[[], object] | None = None,
) -> Iterator[Result]:
    """Yield `function(item, stop)` for each item, reading only a bounded number ahead.

    A thread of its own draws the items, so a result never waits for the next item to arrive.
    `stop` is raised, and `abort` called, when the caller cancels, is interrupted or abandons the
    iterator. Its `operator.length_hint` is 1 if the next result is ready, and else 0.
    """
    stream = _Stream(function, threads, abort, is_ordered=True)
    return _Results(stream.run(items, cancel), stream.has_result)


def unordered_map(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    threads: int,
    cancel: Cancellation | None,
    abort: Callable[[], object],
) -> Generator[Result, None, None]:
    """Yield the results in the order in which they come.

    If it ends early, for whatever reason, `abort` must make the calls that are under way return.
    """
    stream = _Stream[Item, Result](lambda item, _: function(item), threads, abort, is_ordered=False)
    return stream.run(items, cancel)


class _Results(Iterator[Result]):
    def __init__(
        self, results: Generator[Result, None, None], is_ready: Callable[[], bool]
    ) -> None:
        self._results = results
        self._is_ready = is_ready
        self.close = results.close

    def __next__(self) -> Result:
        return next(self._results)

    def __length_hint__(self) -> int:
        return int(self._is_ready())


class _Stream(Generic[Item, Result]):
    def __init__(
        self,
        function: Callable[[Item, Cancellation], Result],
        threads: int,
        abort: Callable[[], object] | None,
        *,
        is_ordered: bool,
    ) -> None:
        self._function = function
        self._abort = abort
        self._arrivals = None if is_ordered else itertools.count()
        self._threads = threads
        self._stop = Cancellation()
        self._jobs: queue.SimpleQueue[tuple[int, Item] | None] = queue.SimpleQueue()
        self._outcomes: dict[int, tuple[Result] | BaseException | None] = {}
        """By position. None follows the last item."""
        self._num_yielded = 0
        self._news = threading.Event()
        self._news_due = 0.0
        self._room = threading.Event()
        self._workers: list[threading.Thread] = []
        self._hiring = threading.Lock()

    def run(
        self, items: Iterable[Item], cancel: Cancellation | None
    ) -> Generator[Result, None, None]:
        self._process = os.getpid()
        # Also at exit, when a worker must not be left in native code.
        finish = weakref.finalize(self, self._finish)
        try:
            threading.Thread(target=self._feed, args=(items,), daemon=True).start()
            yield from self._results(cancel)
        finally:
            finish()

    def has_result(self) -> bool:
        return isinstance(self._outcomes.get(self._num_yielded), tuple)

    def _feed(self, items: Iterable[Item]) -> None:
        ahead = _AHEAD_PER_THREAD * self._threads
        count = 0
        try:
            for item in items:
                while count - self._num_yielded >= ahead and not self._stop.cancelled:
                    self._room.wait()
                    self._room.clear()
                if self._stop.cancelled:
                    return
                if len(self._workers) < min(self._threads, count - self._num_yielded + 1):
                    self._hire()
                self._jobs.put((count, item))
                count += 1
            self._outcomes[count] = None
        except BaseException as error:
            self._outcomes[count] = error
        self._news.set()

    def _hire(self) -> None:
        with self._hiring:
            worker = threading.Thread(target=self._work, daemon=True)
            worker.start()
            self._workers.append(worker)

    def _work(self) -> None:
        backlog = _BACKLOG_PER_THREAD * self._threads
        while (job := self._jobs.get()) and not self._stop.cancelled:
            position, item = job
            outcome: tuple[Result] | BaseException
            try:
                outcome = (self._function(item, self._stop),)
            except BaseException as error:
                outcome = error
            self._outcomes[next(self._arrivals) if self._arrivals else position] = outcome
            del job, item, outcome
            now = time.monotonic()
            if now >= self._news_due or self._jobs.qsize() < backlog:
                self._news_due = now + _BURST_S
                self._news.set()
        self._jobs.put(None)

    def _results(self, cancel: Cancellation | None) -> Iterator[Result]:
        while not (cancel and cancel.cancelled):
            if os.getpid() != self._process:
                raise InputError("a batch can be read only by the process that began it")
            if self._num_yielded not in self._outcomes:
                self._news.wait(POLL_S)
                self._news.clear()
                continue
            outcome = self._outcomes.pop(self._num_yielded)
            if outcome is None:
                self._abort = None
                return
            if isinstance(outcome, BaseException):
                raise outcome
            self._num_yielded += 1
            if self._num_yielded not in self._outcomes or not self._num_yielded % _AHEAD_PER_THREAD:
                self._room.set()
            yield outcome[0]
        raise Cancelled("cancelled")

    def _finish(self) -> None:
        """Return when no worker is alive. The feeder may be blocked on its source for ever."""
        if os.getpid() != self._process:
            return
        self._stop.cancel()
        if self._abort:
            self._abort()
        self._room.set()
        self._jobs.put(None)
        with self._hiring:
            for worker in self._workers:
                if worker is not threading.current_thread():  # The collector runs on any thread.
                    worker.join()
