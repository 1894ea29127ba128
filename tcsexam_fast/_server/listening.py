"""Runs uvicorn in a thread of its own, so that the caller keeps its cores, signals and loop.

uvicorn would accept any number of connections and wait on each for ever, until no file could be
opened for a job. So connections are accepted and timed here, and uvicorn only speaks HTTP on them.
"""

import asyncio
import functools
import os
import resource
import socket
import threading
import time
from collections.abc import Callable, Sequence
from typing import cast

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from tcsexam_fast._base.errors import JudgeError
from tcsexam_fast._base.parallel import POLL_S
from tcsexam_fast._native import Cancellation

MAX_CONNECTIONS = 4096
_MAX_HEAD_BYTES = 64 << 10
_MAX_STALL_S = 60
_MIN_BYTES_PER_S = 1000
# A connection that has been idle for less may be about to send, so it never has to make room.
_MIN_IDLE_S = 1
_GRACE_S = 5
# Longer than clients and proxies keep an idle connection, so that none sends into a closing one.
_KEEP_ALIVE_S = 125


class _Connection(HttpToolsProtocol):
    """Bounds the head of a request, and knows how long its client has kept the server waiting."""

    is_in_request = True
    _head_bytes = 0
    _unsent_bytes = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self._idle_since = time.monotonic()
        super().connection_made(transport)

    def data_received(self, data: bytes) -> None:
        now = time.monotonic()
        # Each byte buys only a moment, so that a request that trickles in runs out of time too.
        bought = self._idle_since + len(data) / _MIN_BYTES_PER_S
        self._idle_since = min(bought, now) if self.is_in_request else now
        self.is_in_request = True
        self._head_bytes += len(data)
        super().data_received(data)
        if self._head_bytes > _MAX_HEAD_BYTES:
            self.transport.close()

    def on_headers_complete(self) -> None:
        self._head_bytes = 0
        self.is_in_request = True
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self.is_in_request = False
        super().on_message_complete()

    def on_response_complete(self) -> None:
        self._idle_since = time.monotonic()
        super().on_response_complete()

    def idle_s(self) -> float:
        """It is 0 while the server works for this client, or the client takes in a reply."""
        is_owed = self.cycle is not None and not self.cycle.response_complete
        is_served = is_owed and (self.flow.read_paused or not self.is_in_request)
        unsent_bytes = self.transport.get_write_buffer_size()
        if (is_served and not self.flow.write_paused) or unsent_bytes != self._unsent_bytes:
            self._idle_since = time.monotonic()
        self._unsent_bytes = unsent_bytes
        return time.monotonic() - self._idle_since


class _Server(uvicorn.Server):
    def __init__(self, app: ASGIApp, listener: socket.socket) -> None:
        super().__init__(configuration(app))
        self._listener = listener
        self._connections = cast(set[_Connection], self.server_state.connections)
        # The other half of the process's files is for jobs and checks.
        max_files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
        self._max_connections = min(MAX_CONNECTIONS, max_files // 2)

    async def main_loop(self) -> None:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(self._accept()), group.create_task(self._drop_stalled())]
            await super().main_loop()
            for task in tasks:
                task.cancel()

    async def _accept(self) -> None:
        loop = asyncio.get_running_loop()
        protocol = functools.partial(
            _Connection, self.config, self.server_state, self.lifespan.state
        )
        self._listener.setblocking(False)
        self._listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self._listener.listen(MAX_CONNECTIONS)
        while True:
            try:
                client, _ = await loop.sock_accept(self._listener)
                await self._make_room()
                await loop.connect_accepted_socket(protocol, client)
            except OSError:  # The client has left, or the host is short of something for now.
                await asyncio.sleep(POLL_S)

    async def _make_room(self) -> None:
        """Drops those that have been idle longest. While all are busy, new clients wait."""
        while len(self._connections) >= self._max_connections:
            idle = {each: s for each in self._connections if (s := each.idle_s()) >= _MIN_IDLE_S}
            # Several go at a time, so that a flood does not cost a search for each connection.
            for each in sorted(idle, key=idle.__getitem__)[-1 - self._max_connections // 8 :]:
                each.transport.abort()
            await asyncio.sleep(POLL_S)

    async def _drop_stalled(self) -> None:
        while True:
            await asyncio.sleep(_MIN_IDLE_S)
            for each in list(self._connections):
                # uvicorn closes an idle one itself, but then waits for ever to send what is left.
                max_idle_s = _MAX_STALL_S if each.is_in_request else _KEEP_ALIVE_S + _GRACE_S
                if each.idle_s() > max_idle_s:
                    each.transport.abort()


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
    server = _Server(app, listener)
    ended = threading.Event()

    def run() -> None:
        try:
            os.sched_setaffinity(0, cores)
            server.run(sockets=[])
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
