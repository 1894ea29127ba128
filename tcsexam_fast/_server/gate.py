"""What every request passes through: who calls, how large it is, and what becomes of an error."""

import time

from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tcsexam_fast._base.json import compact
from tcsexam_fast._native import Cancelled

from .access import Access
from .faults import STATUS_OF_CODE, Error, Fault, PathMask, error_of
from .intake import Intake
from .messages import Failure
from .metrics import Metrics

CALLER = "tcsexam.caller"
JSON = "application/json"
OPEN_PATHS = ("/health", "/openapi.json")

_CLIENT_LEFT = 499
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


class Gate:
    """ASGI middleware. A path that is not open needs a token, whether it exists or not."""

    def __init__(
        self, app: ASGIApp, access: Access, intake: Intake, metrics: Metrics, mask: PathMask
    ) -> None:
        self._app = app
        self._access = access
        self._intake = intake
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
            if scope["path"] not in OPEN_PATHS:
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
