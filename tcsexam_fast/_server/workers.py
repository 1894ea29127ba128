"""Threads for the work that a request waits for, so that slow work never holds up the event loop.

A small check costs less than a switch between threads. So all the work of one turn of the loop goes
to one thread, and the loop stands aside for as long as small checks would take. Whatever is left
after that moment is slow: it gets more threads, and is stopped if its client leaves.
"""

import asyncio
import queue
import threading
import time
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from tcsexam_fast._native import Cancellation, Cancelled

Result = TypeVar("Result")

_SWITCH_S = 0.0005
_SMALL_WORK_S = 0.0002
_MAX_MOMENT_S = 0.01
_EXIT_WAIT_S = 5.0


@dataclass(slots=True)
class _Item:
    work: Callable[[Cancellation], Any]
    left: Callable[[], Awaitable[object]]
    stop: Cancellation
    future: asyncio.Future[Any]
    watching: asyncio.Future[object] | None = None

    def watch(self) -> None:
        stop = self.stop
        self.watching = asyncio.ensure_future(self.left())
        self.watching.add_done_callback(lambda _: stop.cancel())


class Workers:
    """A context manager for one event loop. The threads inherit its cores."""

    def __init__(self, count: int) -> None:
        self._threads = [threading.Thread(target=self._work, daemon=True) for _ in range(count)]
        self._new: list[_Item] = []
        self._waiting: deque[_Item] = deque()
        self._finished: deque[tuple[asyncio.Future[Any], Any, Exception | None]] = deque()
        self._wake: queue.SimpleQueue[bool] = queue.SimpleQueue()
        self._drained: queue.SimpleQueue[None] = queue.SimpleQueue()
        self._stands_aside = False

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
        future: asyncio.Future[Result] = self._loop.create_future()
        item = _Item(work, left, Cancellation(), future)
        if not self._new:
            self._loop.call_soon(self._dispatch)
        self._new.append(item)
        try:
            return await future
        finally:
            item.stop.cancel()
            if item.watching:
                item.watching.cancel()
            # An error's traceback holds this frame, and would keep the body alive in a cycle.
            del future, item

    def _dispatch(self) -> None:
        items, self._new = self._new, []
        self._stands_aside = True
        self._waiting.extend(items)
        self._wake_up(1)
        with suppress(queue.Empty):
            self._drained.get(timeout=min(_SWITCH_S + len(items) * _SMALL_WORK_S, _MAX_MOMENT_S))
        self._stands_aside = False
        self._deliver()
        self._wake_up(len(self._waiting))
        for item in items:
            if not item.future.done():
                item.watch()

    def _wake_up(self, count: int) -> None:
        """A call that finds every thread busy stays queued, so no work is ever left behind."""
        for _ in range(min(count, len(self._threads) - self._wake.qsize())):
            self._wake.put(True)

    def _work(self) -> None:
        while self._wake.get():
            with suppress(IndexError):
                while True:
                    self._do(self._waiting.popleft())

    def _do(self, item: _Item) -> None:
        try:
            if item.stop.cancelled:
                raise Cancelled("cancelled")
            self._finished.append((item.future, item.work(item.stop), None))
        except Exception as error:
            self._finished.append((item.future, None, error))
        del item
        if not self._stands_aside:
            with suppress(RuntimeError):  # The loop has closed.
                self._loop.call_soon_threadsafe(self._deliver)
        elif not self._waiting:
            self._drained.put(None)

    def _deliver(self) -> None:
        while self._finished:
            future, result, error = self._finished.popleft()
            if future.cancelled():
                continue
            if error is None:
                future.set_result(result)
            else:
                future.set_exception(error)
