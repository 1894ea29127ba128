"""Gives the native grader of aig-minimize python-sat, for what sweeping leaves."""

import functools
from collections.abc import Mapping, Sequence

from .. import _host, _native
from .._cec.outside import solve_in_child
from .._native import Control, Text


class _Checker:
    def __init__(self, files: Sequence[Text]) -> None:
        self._instance = _native.load("aig-minimize", files)

    def check(
        self,
        files: Sequence[Text],
        params: Mapping[str, str],
        allow_customary: bool,
        control: Control,
        /,
    ) -> tuple[bool, int, str]:
        memory_bytes = _host.memory_mb() * _host.MEGABYTE
        outside = functools.partial(solve_in_child, control=control, memory_bytes=memory_bytes)
        return True, _native.check_circuit_answer(self._instance, files[0], control, outside), ""

    def for_solver(self) -> bytes | None:
        return self._instance.for_solver()


def load(files: Sequence[Text]) -> _Checker:
    return _Checker(files)
