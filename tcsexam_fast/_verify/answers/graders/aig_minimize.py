"""Gives the native grader of aig-minimize python-sat, for what sweeping leaves."""

import functools
from collections.abc import Mapping, Sequence

from tcsexam_fast import _native
from tcsexam_fast._host import hardware
from tcsexam_fast._native import Control, Text
from tcsexam_fast._verify.circuits.outside import solve_in_child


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
        memory_bytes = hardware.memory_mb() * hardware.MEGABYTE
        outside = functools.partial(solve_in_child, control=control, memory_bytes=memory_bytes)
        return True, _native.check_circuit_answer(self._instance, files[0], control, outside), ""

    def for_solver(self) -> bytes | None:
        return self._instance.for_solver()


def load(files: Sequence[Text]) -> _Checker:
    return _Checker(files)
