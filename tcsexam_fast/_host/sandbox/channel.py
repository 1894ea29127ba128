"""One launcher process and the messages to and from it (csrc/launcher/protocol.h)."""

import contextlib
import os
import socket
import struct
import subprocess
from collections.abc import Iterable

from tcsexam_fast._base import forks
from tcsexam_fast._base.places import PACKAGE

from .model import SandboxError

LAUNCHER = PACKAGE / "_launcher"
FORKS_LIBRARY = PACKAGE / "libtcsexam-forks.so"
"""What a program links in order to be a fork server (csrc/forks/)."""

_LENGTH = struct.Struct("=I")
_LOADER_VARIABLES = ("LD_LIBRARY_PATH",)  # For a launcher that is linked dynamically.


def encode(fields: Iterable[tuple[str, object]]) -> bytes:
    """Encode fields for `Channel.ask`."""
    texts = [f"{key}={value}\0" for key, value in fields]
    body = os.fsencode("".join(texts))
    if body.count(0) != len(texts):
        raise ValueError("an argument, variable or path contains a zero byte")
    return body


@forks.held_off()
def _start(*arguments: str, stdin: int, stdout: int) -> "subprocess.Popen[bytes]":
    try:
        # In a session of its own it survives Ctrl-C, and can end the run in good order.
        return subprocess.Popen(
            [LAUNCHER, *arguments],
            stdin=stdin,
            stdout=stdout,
            stderr=subprocess.DEVNULL,
            cwd="/",
            env={name: os.environ[name] for name in _LOADER_VARIABLES if name in os.environ},
            start_new_session=True,
        )
    except OSError as error:
        raise SandboxError(
            f"cannot start the launcher {LAUNCHER}: {error.strerror}; "
            "if it is missing, install tcsexam-fast again"
        ) from error


def landlock_abi() -> int:
    """The kernel's Landlock ABI, or 0 if it has none."""
    process = _start("--landlock-abi", stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
    return int(process.communicate()[0] or 0)


class Channel:
    """A running launcher."""

    @forks.held_off()
    def __init__(self) -> None:
        self._socket, theirs = socket.socketpair()
        self._socket.settimeout(None)  # Whatever default the host application has set.
        with theirs:
            theirs.settimeout(None)
            try:
                self._process = _start(stdin=theirs.fileno(), stdout=subprocess.DEVNULL)
            except SandboxError:
                self._socket.close()
                raise

    @property
    def process_id(self) -> int:
        """The launcher's process id."""
        return self._process.pid

    def ask(self, body: bytes) -> dict[str, str]:
        """Send one message and return the fields of the answer."""
        try:
            self._socket.sendall(_LENGTH.pack(len(body)) + body, socket.MSG_NOSIGNAL)
            (length,) = _LENGTH.unpack(self._receive(_LENGTH.size))
            text = self._receive(length).decode(errors="replace")
        except (OSError, EOFError) as error:
            raise SandboxError("the launcher ended unexpectedly") from error
        answer = dict(field.split("=", 1) for field in text.split("\0")[:-1])
        if "fault" in answer:
            raise SandboxError(answer["fault"])
        return answer

    def _receive(self, size: int) -> bytes:
        data = b""
        while len(data) < size:
            piece = self._socket.recv(size - len(data))
            if not piece:
                raise EOFError
            data += piece
        return data

    def hang_up(self) -> None:
        """Make the launcher kill its run and exit. Safe from any thread."""
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_WR)

    def close(self) -> None:
        """Return when the launcher and all that it started are dead."""
        self.hang_up()
        self._process.wait()
        self._socket.close()
