"""Graders that users write in Python or Numba, in a file of the task's folder.

The file defines `load(*instance_files: bytes)`, which returns anything, and
`check(loaded, *answer_files: bytes, **params: str)`, which returns the value. Either raises
ValueError to reject its input.
"""

import functools
import math
import numbers
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import ModuleType

from tcsexam_fast._base.errors import JudgeError
from tcsexam_fast._native import Control, Rejection, Text
from tcsexam_fast._verify.answers.task import SolverTask

_scripts: dict[Path, tuple[int, ModuleType]] = {}


class PluginChecker:
    def __init__(self, script: ModuleType, files: Sequence[Text]) -> None:
        self._script = script
        self._loaded = _call(script.load, (), files, {})

    def check(
        self,
        files: Sequence[Text],
        params: Mapping[str, str],
        allow_customary: bool,
        control: Control,
        /,
    ) -> tuple[bool, int | float, str]:
        value = _call(self._script.check, (self._loaded,), files, params)
        if isinstance(value, bool) or not isinstance(value, numbers.Real):
            raise JudgeError(f"{self._script.__file__}: check() returned {value!r}, not a number")
        if isinstance(value, numbers.Integral):
            return True, int(value), ""
        if not math.isfinite(value):
            raise Rejection(f"{files[0].name}: the value is {value}")
        return True, float(value), ""

    def for_solver(self) -> None:
        return None


def plugin_loader(task: SolverTask, file_name: str) -> Callable[[Sequence[Text]], PluginChecker]:
    """The file runs once, and again after it changes, so that Numba compiles once."""
    path = task.folder / file_name
    if not os.path.isfile(path):
        raise JudgeError(f"the task's grader {path} is missing")
    changed_ns = path.stat().st_mtime_ns
    if path not in _scripts or _scripts[path][0] != changed_ns:
        script = task.script(file_name)
        if not (hasattr(script, "load") and hasattr(script, "check")):
            raise JudgeError(f"{path} must define load() and check()")
        _scripts[path] = changed_ns, script
    return functools.partial(PluginChecker, _scripts[path][1])


def _call(
    function: Callable[..., object],
    leading: tuple[object, ...],
    files: Sequence[Text],
    params: Mapping[str, str],
) -> object:
    try:
        return function(*leading, *map(bytes, files), **params)
    except ValueError as error:
        raise Rejection(f"{files[0].name}: {error}") from None
