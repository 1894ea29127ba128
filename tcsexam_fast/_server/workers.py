"""Threads for the work that a request waits for, so that the event loop never does.

A small check costs less than waking a thread. So work is handed over once in each turn of the
loop, to one thread, which hands back all its results together. Further threads are woken only when
work has waited for a moment, which means that the awake ones are busy with something slow.
"""

import asyncio
import queue
import threading
import time
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Self, TypeVar

from .._native import Cancellation, Cancelled

Result = TypeVar("Result")
_Item = tuple[Callable[[Cancellation], Any], Cancellation, asyncio.Future[Any]]

_PATIENCE_S = 0.002
_UNWATCHED_S = 0.02
_EXIT_WAIT_S = 5.0


class Workers:
    """A context manager for one event loop. The threads inherit its cores."""

    def __init__(self, count: int) -> None:
        self._threads = [threading.Thread(target=self._work, daemon=True) for _ in range(count)]
        self._waiting: deque[_Item] = deque()
        self._finished: deque[tuple[asyncio.Future[Any], Any, BaseException | None]] = deque()
        self._wake: queue.SimpleQueue[bool] = queue.SimpleQueue()
        self._is_dispatching = False
        self._is_delivering = False
        self._follow_up: asyncio.TimerHandle | None = None

    def __enter__(self) -> Self:
        self._loop = asyncio.get_running_loop()
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        for _ in self._threads:
            self._wake.put(False)
        deadline = time.monotonic() + _EXIT_WAIT_S
        for thread in self._threads:
            thread.join(max(deadline - time.monotonic(), 0))

    async def run(
        self, work: Callable[[Cancellation], Result], left: Callable[[], Awaitable[object]]
    ) -> Result:
        """`left` returns when the client is gone. The work is then stopped, with Cancelled."""
        stop = Cancellation()
        future: asyncio.Future[Result] = self._loop.create_future()
        self._waiting.append((work, stop, future))
        if not self._is_dispatching:
            self._is_dispatching = True
            self._loop.call_soon(self._dispatch)

        def watch() -> None:
            nonlocal watching
            watching = asyncio.ensure_future(left())
            watching.add_done_callback(lambda _: stop.cancel())

        watching: asyncio.Handle | asyncio.Future[object]
        watching = self._loop.call_later(_UNWATCHED_S, watch)
        try:
            return await future
        finally:
            watching.cancel()
            stop.cancel()

    def _dispatch(self) -> None:
        self._is_dispatching = False
        self._wake_up(1)

    def _wake_more(self) -> None:
        self._follow_up = None
        if self._waiting:
            self._wake_up(len(self._waiting))

    def _wake_up(self, count: int) -> None:
        """A call that finds every thread busy stays queued, so no work is ever left behind."""
        if self._follow_up is None and len(self._waiting) > count:
            self._follow_up = self._loop.call_later(_PATIENCE_S, self._wake_more)
        for _ in range(min(count, len(self._threads) - self._wake.qsize())):
            self._wake.put(True)

    def _work(self) -> None:
        while self._wake.get():
            with suppress(IndexError):
                while True:
                    self._do(*self._waiting.popleft())

    def _do(
        self, work: Callable[[Cancellation], Any], stop: Cancellation, future: asyncio.Future[Any]
    ) -> None:
        try:
            if stop.cancelled:
                raise Cancelled("cancelled")
            self._finished.append((future, work(stop), None))
        except Exception as error:
            self._finished.append((future, None, error))
        if not self._is_delivering:
            self._is_delivering = True
            with suppress(RuntimeError):  # The loop has closed.
                self._loop.call_soon_threadsafe(self._deliver)

    def _deliver(self) -> None:
        self._is_delivering = False
        while self._finished:
            future, result, error = self._finished.popleft()
            if future.cancelled():
                continue
            if error is None:
                future.set_result(result)
            else:
                future.set_exception(error)
