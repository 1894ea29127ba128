"""This process's one connection to a Ray cluster.

Ray starts a cluster of its own when it is given no address, or is used while it is not connected.
So the address is checked first, and so is the connection before each use.
"""

import logging
import os
import re
import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import ray

from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._host.hardware import MEGABYTE

AUTO = "auto"
_HOST_AND_PORT = re.compile(r"(?:\[([0-9a-fA-F:.]+)\]|([\w.-]+)):([0-9]{1,5})")
_KNOCK_S = 10


@dataclass(frozen=True, slots=True)
class Declared:
    """What a node declares to Ray."""

    cores: int
    memory_mb: int


class _State:
    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.users = 0
        self.is_ours = False
        self.is_inherited = False

    def after_fork(self) -> None:
        self.lock = threading.RLock()
        self.is_inherited = ray.is_initialized()


_state = _State()
os.register_at_fork(after_in_child=_state.after_fork)


@contextmanager
def joined(address: str) -> Iterator[None]:
    """A connection that the caller made is used and left open, and its workers stay warm."""
    place = _parsed(address)
    with _state.lock:
        if _state.is_inherited:
            raise InputError("a connection to Ray does not survive a fork; spawn the process")
        if not ray.is_initialized():
            _connect(address, place)
            _state.is_ours = True
        elif place and not _is_same(place, current := ray.get_runtime_context().gcs_address):
            raise InputError(f"this process has joined the Ray cluster at {current}, not {address}")
        _state.users += 1
    try:
        yield
    finally:
        with _state.lock:
            _state.users -= 1
            if _state.is_ours and not _state.users:
                _state.is_ours = False
                ray.shutdown()


def live_nodes() -> dict[str, Declared]:
    """Those that have a core, by id."""
    if not ray.is_initialized():
        raise JudgeError("the connection to the Ray cluster was closed")
    return {
        node["NodeID"]: Declared(int(has["CPU"]), int(has.get("memory", 0)) // MEGABYTE)
        for node in ray.nodes()
        if node["Alive"] and (has := node["Resources"]).get("CPU", 0) >= 1
    }


def _parsed(address: str) -> tuple[str, int] | None:
    if address == AUTO:
        return None
    match = _HOST_AND_PORT.fullmatch(address) if isinstance(address, str) else None
    if match is None or not 0 < int(match[3]) < 1 << 16:
        raise InputError(
            f"ray must be the HOST:PORT of a running cluster's head, or {AUTO}, not {address!r}"
        )
    return match[1] or match[2], int(match[3])


def _connect(address: str, place: tuple[str, int] | None) -> None:
    if place is None and (given := os.environ.get("RAY_ADDRESS")):
        address, place = given, _parsed(given)
    on_termination = signal.getsignal(signal.SIGTERM)
    try:
        if place:  # Ray itself would go on trying for many minutes.
            socket.create_connection(place, _KNOCK_S).close()
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except Exception as error:
        raise JudgeError(
            f"cannot join the Ray cluster at {address}: {last_line(error)}; "
            "it must be running, and this host must be one of its nodes"
        ) from None
    finally:
        if on_termination is not None:
            with suppress(ValueError):  # Only the main thread has handlers.
                signal.signal(signal.SIGTERM, on_termination)


def _is_same(place: tuple[str, int], joined_address: str) -> bool:
    host, _, port = joined_address.rpartition(":")
    # Ray puts the host's outer address in the place of a loopback one.
    known = {"127.0.0.1", "::1"} | _numbers_of(host.strip("[]"))
    return int(port) == place[1] and bool(_numbers_of(place[0]) & known)


def _numbers_of(host: str) -> set[object]:
    try:
        return {found[4][0] for found in socket.getaddrinfo(host, None)}
    except (OSError, ValueError):
        return set()


def last_line(error: Exception) -> str:
    return str(error).strip().rpartition("\n")[2].strip()[:300] or type(error).__name__
