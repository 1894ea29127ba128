"""What runs on a node: one Ray actor, with a session for each command that uses the node.

A session is an ordinary Machine and a store. The coordinator names a function of this package,
and the session calls it with the paths of the parcels that it needs.
"""

import dataclasses
import functools
import os
import pickle
import socket
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tcsexam_fast import __version__
from tcsexam_fast._base import places, trees
from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.places import PACKAGE
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._host.machine import Machine
from tcsexam_fast._host.sandbox import Protection
from tcsexam_fast._native import Cancelled

from .parcels import Address
from .store import Missing, Store


@dataclass(frozen=True, slots=True)
class Facts:
    """What a node says of itself."""

    host: str
    protection: Protection
    cores: int
    memory_mb: int
    description: dict[str, str | int]
    shortcomings: tuple[str, ...]


class Session:
    def __init__(self, most_cores: int, options: dict[str, Any]) -> None:
        self._calls = 0
        self._changed = threading.Condition()
        with ExitStack() as cleanup:
            machine = Machine(times_solvers=True, **options)
            machine.num_cores = min(machine.num_cores, most_cores)
            self.machine = cleanup.enter_context(machine)
            machine.require_hidden("node's store", machine.scratch)
            machine.require_hidden("node's cache", places.cache_folder())
            self.store = Store(machine.new_folder("store"))
            self._cleanup = cleanup.pop_all()
        self.kept: dict[str, Any] = {}
        """What functions leave for later calls, under keys that the coordinator makes up."""

    def facts(self) -> Facts:
        machine = self.machine
        memory_mb = machine.memory_for(machine.memory_mb, 1)
        host = socket.gethostname()
        return Facts(
            host,
            machine.protection,
            machine.num_cores,
            memory_mb,
            machine.description(),
            machine.shortcomings(),
        )

    def close(self) -> None:
        """Return when no program of it is alive, and its files are gone."""
        self.machine.halt(Cancelled("cancelled"))
        with self._changed:
            self._changed.wait_for(lambda: not self._calls)
        self._cleanup.close()

    @contextmanager
    def in_use(self) -> Iterator[None]:
        with self._changed:
            if self.machine.stop.cancelled:
                raise self.machine.halt(Cancelled("cancelled"))
            self._calls += 1
        try:
            yield
        except (Missing, InputError):
            raise
        except Exception as error:  # As on a lone host, a fault of the machine stops all its work.
            raise self.machine.halt(error) from None
        finally:
            with self._changed:
                self._calls -= 1
                self._changed.notify_all()


@dataclass(frozen=True, slots=True)
class Call:
    """The first argument of every function that is called on a node."""

    session: Session
    addresses: Sequence[Address]
    paths: Sequence[Path]

    def as_at_home(self, verdict: Verdict) -> Verdict:
        """The verdict, with each file called by its path on the coordinator."""
        reason = verdict.reason
        for address, path in zip(self.addresses, self.paths, strict=True):
            origin = os.fsencode(address.origin).decode(errors="backslashreplace")
            reason = reason.replace(f"{path.parent}/", origin)
        return dataclasses.replace(verdict, reason=reason)


class Agent:
    """Its methods run on many threads. Each returns a pickled result or exception."""

    def __init__(self) -> None:
        self._sessions: dict[str, Session] = {}
        self._closed: set[str] = set()
        self._lock = threading.Lock()

    def open(self, token: str, wanted_code: str, most_cores: int, options: dict[str, Any]) -> bytes:
        def work() -> Facts:
            if code_identity() != wanted_code:
                raise JudgeError(f"it has tcsexam-fast {code_identity()}, not {wanted_code}")
            with self._lock:
                if token in self._closed:
                    raise Cancelled("cancelled")
                session = self._sessions[token] = Session(most_cores, options)
            return session.facts()

        return _reply(work)

    def call(self, token: str, message: bytes) -> bytes:
        def work() -> object:
            function, addresses, arguments = pickle.loads(message)
            if (session := self._sessions.get(token)) is None:
                raise Cancelled("cancelled")
            with session.in_use(), session.store.opened(addresses) as paths:
                return function(Call(session, addresses, paths), *arguments)

        return _reply(work)

    def close(self, token: str) -> None:
        with self._lock:
            session = self._sessions.pop(token, None)
            if session is None:  # The calls may have overtaken one another.
                self._closed.add(token)
                return
        session.close()


@functools.cache
def code_identity() -> str:
    """Two installations of one version can still come from different commits."""

    def is_no_code(path: Path) -> bool:
        return (
            not (path.suffix == ".py" or (path / "__init__.py").exists()) or path.name == "_tasks"
        )

    return f"{__version__} ({trees.trusted_digest(PACKAGE, is_no_code)[:12]})"


def _reply(work: Callable[[], object]) -> bytes:
    try:
        return pickle.dumps(work())
    except (Missing, InputError, Cancelled) as error:
        return pickle.dumps(error)
    except (JudgeError, OSError) as error:
        return pickle.dumps(JudgeError(str(error)))
    except Exception as error:
        return pickle.dumps(JudgeError(repr(error)))
