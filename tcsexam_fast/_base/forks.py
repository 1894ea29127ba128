"""Makes it safe for one thread of the host program to fork while others are in our calls.

A child gets copies of all locks and descriptors, but none of the threads that would release them.
So a fork waits until no other thread is in a step that must not be copied halfway, and the child
lets go of what belongs to its parent. `subprocess` replaces its child at once, and does not wait.
"""

import _imp
import fcntl
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tcsexam_fast._native import Cancellation

POLL_S = 0.02
_MAX_IMPORT_S = 10  # The importing thread may itself be waiting for the one that forks.

before_each: list[Callable[[], None]] = []
"""Called before a fork, once no other thread holds it off."""

_changed = threading.Condition()
_holders: list[int] = []
_waiting_forks: list[int] = []
_lock_descriptors: set[int] = set()


@contextmanager
def held_off() -> Iterator[None]:
    """For short steps, which any number of threads may be in at once.

    Starting a program is one: a child that copied its pipes would keep them from ever closing.
    Writing a program is another: no file can be executed while it is open for writing.
    """
    thread = threading.get_ident()
    with _changed:
        while _waiting_forks and thread not in _holders and thread not in _waiting_forks:
            _changed.wait()
        _holders.append(thread)
    try:
        yield
    finally:
        with _changed:
            _holders.remove(thread)
            if _waiting_forks:
                _changed.notify_all()


@contextmanager
def opened(path: str | os.PathLike[str], flags: int = os.O_RDONLY) -> Iterator[int]:
    """A descriptor to take locks with. No forked child keeps them alive."""
    with held_off():
        descriptor = os.open(path, flags, 0o666)
        _lock_descriptors.add(descriptor)
    try:
        yield descriptor
    finally:
        with held_off():
            _lock_descriptors.discard(descriptor)
            os.close(descriptor)


@contextmanager
def locked(
    path: str | os.PathLike[str],
    flags: int = os.O_RDONLY,
    *,
    is_shared: bool = False,
    wait_until: "Cancellation | None" = None,
) -> Iterator[None]:
    """Lock a file or folder. Without `wait_until`, a lock that is taken raises BlockingIOError."""
    with opened(path, flags) as descriptor:
        while True:
            try:
                kind = fcntl.LOCK_SH if is_shared else fcntl.LOCK_EX
                fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if wait_until is None:
                    raise
                if wait_until.cancelled:
                    from tcsexam_fast._native import Cancelled

                    raise Cancelled("cancelled") from None
            time.sleep(POLL_S)
        try:
            yield
        finally:
            with suppress(OSError):  # A child that has only just begun still shares the lock.
                fcntl.flock(descriptor, fcntl.LOCK_UN)


def _prepare() -> None:
    thread = threading.get_ident()
    _changed.acquire()
    _waiting_forks.append(thread)
    _changed.wait_for(lambda: all(holder == thread for holder in _holders))
    for step in before_each:
        step()
    _await_imports(thread)


def _await_imports(thread: int) -> None:
    """Return with the lock that an import needs in order to begin.

    Our modules are imported on first use. One that was half imported at the fork would stay locked
    in the child for ever.
    """
    deadline = time.monotonic() + _MAX_IMPORT_S
    _imp.acquire_lock()
    while time.monotonic() < deadline and _importing_threads() - {thread}:
        _imp.release_lock()
        try:
            time.sleep(POLL_S)
        finally:
            _imp.acquire_lock()


def _importing_threads() -> set[int]:
    module_locks = vars(sys.modules["_frozen_importlib"])["_module_locks"]
    locks = [reference() for reference in list(module_locks.values())]
    return {lock.owner for lock in locks if lock and lock.owner}


def _resume_parent() -> None:
    _waiting_forks.remove(threading.get_ident())
    _changed.notify_all()
    _changed.release()
    _imp.release_lock()


def _resume_child() -> None:
    global _changed
    _changed = threading.Condition()
    _waiting_forks.clear()
    # The numbers stay taken, so that their owners can never close another file by mistake.
    while _lock_descriptors:
        nothing = os.open("/", os.O_PATH)
        os.dup2(nothing, _lock_descriptors.pop(), inheritable=False)
        os.close(nothing)
    _imp.release_lock()


os.register_at_fork(before=_prepare, after_in_parent=_resume_parent, after_in_child=_resume_child)
