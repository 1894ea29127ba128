"""Bounds on what waits in the server: the size of a body, and each caller's requests."""

from collections import Counter
from collections.abc import Callable
from typing import TypeVar

from starlette.types import Receive

from tcsexam_fast._native import Cancellation, Cancelled

from .faults import Fault
from .settings import Settings
from .workers import Workers

Result = TypeVar("Result")

_LARGEST_BODIES_AT_ONCE = 8


class Intake:
    """For the event loop alone. Limits hold for each caller, so that none can shut out another."""

    def __init__(self, settings: Settings, workers: Workers) -> None:
        self._most_bytes = settings.max_body_bytes
        self._most_requests = settings.max_queue
        self._workers = workers
        self._requests = Counter[str]()
        self._bytes = Counter[str]()

    def in_progress(self) -> int:
        """Safe from any thread."""
        return sum(list(self._requests.values()))

    def require_small(self, size: int) -> None:
        if size > self._most_bytes:
            raise Fault("too_large", f"the body is larger than {self._most_bytes} bytes")

    async def run(
        self, caller: str, receive: Receive, work: Callable[[str, bytes, Cancellation], Result]
    ) -> Result:
        """Take a place, read the body, and do the work on it in a thread."""
        if self._requests[caller] >= self._most_requests:
            raise Fault("queue_full", f"{caller} has {self._most_requests} request(s) in progress")
        self._requests[caller] += 1
        size = 0
        try:
            chunks = []
            has_more = True
            while has_more:
                message = await receive()
                if message["type"] == "http.disconnect":
                    raise Cancelled("cancelled")
                chunk, has_more = message.get("body", b""), message.get("more_body", False)
                chunks.append(chunk)
                size += len(chunk)
                self._bytes[caller] += len(chunk)
                self.require_small(size)
                if self._bytes[caller] > _LARGEST_BODIES_AT_ONCE * self._most_bytes:
                    raise Fault("queue_full", f"{caller} has too many large requests in progress")
            body = b"".join(chunks)
            del chunks
            return await self._workers.run(lambda stop: work(caller, body, stop), receive)
        finally:
            self._requests[caller] -= 1
            self._bytes[caller] -= size
