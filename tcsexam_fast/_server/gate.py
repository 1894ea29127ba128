"""What every request passes through: who calls, how large it is, and what becomes of an error."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable
from typing import TypeVar

from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tcsexam_fast._base.json import compact
from tcsexam_fast._native import Cancellation, Cancelled

from .access import Access
from .faults import STATUS_OF_CODE, Error, Fault, PathMask, error_of
from .messages import Failure
from .metrics import Metrics
from .workers import Workers

Result = TypeVar("Result")

CALLER = "tcsexam.caller"
JSON = "application/json"
OPEN_PATHS = ("/health", "/openapi.json")
ONLINE_PATHS = ("/v1/judge/", "/v1/health")
"""Upstream's protocol has tokens and errors of its own."""

_CLIENT_LEFT = 499
_MAX_FULL_BODIES = 8
_HEADERS_OF_CODE = {
    "unauthorized": {"WWW-Authenticate": "Bearer"},
    "queue_full": {"Retry-After": "1"},
}


def reply(mask: PathMask, message: object, status: int = 200) -> Response:
    return Response(mask(compact(message).encode()), status, media_type=JSON)


def refusal(mask: PathMask, error: Error) -> Response:
    response = reply(mask, Failure(error), STATUS_OF_CODE[error.code])
    response.headers.update(_HEADERS_OF_CODE.get(error.code, {}))
    return response


class RequestQueue:
    """Bounds what waits in the server. Only the event loop may use it.

    The limits hold for each caller, so that none can shut out another.
    """

    def __init__(self, max_bytes: int, max_requests: int, workers: Workers) -> None:
        self._max_bytes = max_bytes
        self._max_requests = max_requests
        self._workers = workers
        self._requests = Counter[str]()
        self._bytes = Counter[str]()

    def in_progress(self) -> int:
        """Safe from any thread."""
        return sum(list(self._requests.values()))

    def require_small(self, size: int) -> None:
        if size > self._max_bytes:
            raise Fault("too_large", f"the body is larger than {self._max_bytes} bytes")

    def _take_place(self, caller: str) -> None:
        if self._requests[caller] >= self._max_requests:
            raise Fault("queue_full", f"{caller} has {self._max_requests} request(s) in progress")
        self._requests[caller] += 1

    async def wait(
        self, caller: str, receive: Receive, event: asyncio.Event, seconds: float | None
    ) -> None:
        """Until the event, the end of the time, or the client's leaving. It takes no thread."""

        async def leaving() -> None:
            while (await receive())["type"] != "http.disconnect":
                pass

        self._take_place(caller)
        ends = [asyncio.ensure_future(each) for each in (event.wait(), leaving())]
        try:
            await asyncio.wait(ends, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        finally:
            self._requests[caller] -= 1
            for each in ends:
                each.cancel()

    async def run(
        self, caller: str, receive: Receive, work: Callable[[str, bytes, Cancellation], Result]
    ) -> Result:
        """Take a place, read the body, and do the work on it in a thread."""
        self._take_place(caller)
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
                if self._bytes[caller] > _MAX_FULL_BODIES * self._max_bytes:
                    raise Fault("queue_full", f"{caller} has too many large requests in progress")
            body = b"".join(chunks)
            del chunks
            return await self._workers.run(lambda stop: work(caller, body, stop), receive)
        finally:
            self._requests[caller] -= 1
            self._bytes[caller] -= size


class Gate:
    """ASGI middleware. A path that is not open needs a token, whether it exists or not."""

    def __init__(
        self, app: ASGIApp, access: Access, queue: RequestQueue, metrics: Metrics, mask: PathMask
    ) -> None:
        self._app = app
        self._access = access
        self._intake = queue
        self._metrics = metrics
        self._mask = mask

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        start = time.perf_counter()
        status = _CLIENT_LEFT

        async def send_and_note(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            is_online = self._access.online and scope["path"].startswith(ONLINE_PATHS)
            if not (scope["path"] in OPEN_PATHS or is_online):
                self._admit(scope)
            await self._app(scope, receive, send_and_note)
        except Cancelled:
            pass
        except Exception as exception:
            await refusal(self._mask, error_of(exception))(scope, receive, send_and_note)
        operation = getattr(scope.get("route"), "name", "other")
        self._metrics.count_request(operation, status, time.perf_counter() - start)

    def _admit(self, scope: Scope) -> None:
        headers = dict(scope["headers"])
        scope[CALLER] = self._access.caller(headers)
        if scope[CALLER] is None:
            raise Fault("unauthorized", "send a known token, as `Authorization: Bearer TOKEN`")
        # It may have any number of leading zeros, and `int` takes only so many digits.
        self._intake.require_small(int(headers.get(b"content-length", b"").lstrip(b"0") or 0))
