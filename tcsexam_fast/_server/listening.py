"""Runs uvicorn in a thread of its own, so that the caller keeps its cores, signals and loop."""

import os
import socket
import threading
from collections.abc import Callable, Sequence

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from .._errors import JudgeError
from .._native import Cancellation
from .._parallel import POLL_S

_LONGEST_HEAD_BYTES = 64 << 10
_GRACE_S = 5
# Longer than clients and proxies keep an idle connection, so that none sends into a closing one.
_KEEP_ALIVE_S = 125


class _BoundedHeads(HttpToolsProtocol):
    """httptools would gather a head of any length, and before any token is asked for."""

    _head_bytes = 0

    def data_received(self, data: bytes) -> None:
        self._head_bytes += len(data)
        super().data_received(data)
        if self._head_bytes > _LONGEST_HEAD_BYTES:
            self.transport.close()

    def on_headers_complete(self) -> None:
        self._head_bytes = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        super().on_body(body)


def listen(
    app: ASGIApp,
    listener: socket.socket,
    cores: Sequence[int],
    ready: Callable[[], object],
    cancel: Cancellation,
) -> None:
    """Returns once `cancel` is raised and the requests in progress have had a moment to end."""
    config = uvicorn.Config(
        app,
        http=_BoundedHeads,
        ws="none",
        lifespan="on",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_S,
        timeout_graceful_shutdown=_GRACE_S,
    )
    server = uvicorn.Server(config)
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
