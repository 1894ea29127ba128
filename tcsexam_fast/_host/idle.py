"""Child processes that are kept between calls, since starting one takes far longer than a call."""

import atexit
import os
from collections.abc import Callable, Iterator
from typing import Generic, Protocol, TypeVar


class Kept(Protocol):
    def end(self) -> object: ...


Process = TypeVar("Process", bound=Kept)


class IdlePool(Generic[Process]):
    """They end with the interpreter, and after a fork they go on serving the parent alone.

    The list is changed only by single operations, which are atomic, so no lock can be left held
    across a fork.
    """

    def __init__(self, is_too_many: Callable[[list[Process]], bool]) -> None:
        self._is_too_many = is_too_many
        self._idle: list[Process] = []
        self._parents: list[Process] = []  # Freeing one would run its clean-up.
        atexit.register(self.end_all)
        os.register_at_fork(after_in_child=self._disown)

    def __iter__(self) -> Iterator[Process]:
        """The one that was used last comes first."""
        return iter(self._idle[::-1])

    def claim(self, process: Process) -> bool:
        try:
            self._idle.remove(process)
        except ValueError:  # Another thread was quicker.
            return False
        return True

    def put(self, process: Process) -> None:
        """Those that have been idle longest make room."""
        self._idle.append(process)
        while len(idle := self._idle[:]) > 1 and self._is_too_many(idle):
            if self.claim(idle[0]):
                idle[0].end()

    def end_all(self) -> None:
        for process in self:
            if self.claim(process):
                process.end()

    def _disown(self) -> None:
        self._parents += self._idle
        self._idle.clear()
