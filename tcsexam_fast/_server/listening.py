"""Runs uvicorn in a thread of its own, so that the caller keeps its cores, signals and loop."""

import asyncio
import os
import socket
import threading
from collections.abc import Callable, Sequence

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from tcsexam_fast._base.errors import JudgeError
from tcsexam_fast._base.parallel import POLL_S
from tcsexam_fast._native import Cancellation

_LONGEST_HEAD_BYTES = 64 << 10
_LONGEST_SILENCE_S = 60
_GRACE_S = 5
# Longer than clients and proxies keep an idle connection, so that none sends into a closing one.
_KEEP_ALIVE_S = 125


class _Connection(HttpToolsProtocol):
    """uvicorn would gather a head of any length, and wait for the rest of a request for ever."""

    _head_bytes = 0
    _is_in_request = True
    _was_heard = True

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._close_if_stalled()

    def connection_lost(self, exc: Exception | None) -> None:
        self._next_look.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._was_heard = self._is_in_request = True
        self._head_bytes += len(data)
        super().data_received(data)
        if self._head_bytes > _LONGEST_HEAD_BYTES:
            self.transport.close()

    def on_headers_complete(self) -> None:
        self._head_bytes = 0
        self._is_in_request = True
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._is_in_request = False
        super().on_message_complete()

    def _close_if_stalled(self) -> None:
        if self._is_in_request and not self._was_heard and self.transport.is_reading():
            self.transport.close()
        self._was_heard = False
        self._next_look = self.loop.call_later(_LONGEST_SILENCE_S, self._close_if_stalled)


def configuration(app: ASGIApp) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        http=_Connection,
        ws="none",
        lifespan="on",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_S,
        timeout_graceful_shutdown=_GRACE_S,
    )


def listen(
    app: ASGIApp,
    listener: socket.socket,
    cores: Sequence[int],
    ready: Callable[[], object],
    cancel: Cancellation,
) -> None:
    """Returns once `cancel` is raised and the requests in progress have had a moment to end."""
    server = uvicorn.Server(configuration(app))
    ended = threading.Event()

    def run() -> None:
        try:
            os.sched_setaffinity(0, cores)
            server.run([listener])
        finally:
            ended.set()

    threading.Thread(target=run, daemon=True).start()
    try:
        is_announced = False
        while not cancel.cancelled:
            if ended.wait(POLL_S):
                raise JudgeError("the server stopped by itself; its log says why")
            if server.started and not is_announced:
                is_announced = True
                ready()
    finally:
        server.should_exit = True
        ended.wait()
