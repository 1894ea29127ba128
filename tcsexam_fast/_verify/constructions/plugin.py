"""Families that users write in Python or Numba, in a file of the task's folder.

The file defines `check(witness: bytes, **params)`, which returns the value or raises ValueError. It
may define `confirms(witness, value, **params)`, the second checker. Both run in a worker process.
"""

import dataclasses
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from tcsexam_fast._base import files
from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.parallel import ordered_map
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._host import workers
from tcsexam_fast._native import Cancellation, Control, Rejection
from tcsexam_fast._verify.answers.checking import GRADER_FAILED
from tcsexam_fast._verify.answers.graders.plugin import LIMITS

from .reading import MAX_FILE_BYTES, is_file
from .referee import Referee
from .task import BASELINE_FILE, ConstructionTask

_CHILD = Path(__file__).with_name("plugin_child.py")
_WHOLE = re.compile(r"[-+]?[0-9]{1,4000}")
_MAX_VALUE = 10**150


class PluginChecker:
    """It has the methods of a WitnessChecker that the track calls."""

    def __init__(self, task: ConstructionTask, given: Mapping[str, object] | None) -> None:
        self._task, self._script = task, task.folder / task.family
        asked = {name: _parameter(value) for name, value in (given or {}).items()}
        self._params = asked | {name: _parameter(value) for name, value in task.params.items()}
        for name, value in asked.items():
            if self._params[name] != value:
                raise InputError(f"{task.id} fixes {name} at {self._params[name]}")
        self._referee = Referee(task, (), False, {}, None)
        self._program = workers.task_program(_CHILD, self._script)

    def check(
        self,
        source: Any,
        cap: int | None,
        budget: float,
        cancel: Cancellation | None,
        plot: files.PathLike | None,
    ) -> Verdict:
        if cap is not None or plot is not None:
            raise InputError(
                f"{self._task.id} has a family of its own: no violation count, no plot"
            )
        control, zero = Control(budget, 1, None, cancel), self._referee.zero_reward
        try:
            self._require_usable(control)
            return self._verdict(_content(source), control)
        except Rejection as error:
            return Verdict("invalid", reason=str(error), reward=zero)
        except workers.WorkerFailed as error:
            reason = f"{GRADER_FAILED}: {error}"
            if self._fails_on_baseline(control):
                return Verdict(
                    "judge_failed", reason=f"{reason}; it does so on {BASELINE_FILE} too"
                )
            return Verdict("undecided", reason=reason, reward=zero)
        except JudgeError as error:
            return Verdict("judge_failed", reason=str(error))

    def check_many(
        self,
        sources: Any,
        cap: int | None,
        budget: float,
        threads: int,
        cancel: Cancellation | None,
    ) -> list[Verdict]:
        if is_file(sources):
            return [self.check(sources, cap, budget, cancel, None)]
        if not isinstance(sources, Iterable) or isinstance(sources, Mapping):
            raise InputError(f"{self._task.id} takes a stack, a sequence or a file of witnesses")

        def check_one(source: Any, stop: Cancellation) -> Verdict:
            return self.check(source, cap, budget, stop, None)

        return list(ordered_map(check_one, sources, threads, cancel))

    def _require_usable(self, control: Control) -> None:
        if not os.path.isfile(self._script):
            raise JudgeError(f"the task's family {self._script} is missing")
        if (key := (self._program, tuple(self._params))) not in _usable:
            try:
                misfit = self._call(control, "misfit")
            except workers.WorkerFailed:
                raise JudgeError(f"{self._script} must define check()") from None
            if misfit:
                raise InputError(f"the parameters do not fit check() in {self._script}: {misfit}")
            _usable.add(key)

    def _verdict(self, witness: bytes, control: Control) -> Verdict:
        kind, value = self._call(control, "check", witness)
        if kind == "rejected":
            raise Rejection(value)
        if kind == "no number":
            raise JudgeError(f"{self._script}: check() returned {value}, not a number")
        if abs(value) > _MAX_VALUE:
            raise Rejection(f"the value lies beyond ±{_MAX_VALUE:g}")
        verdict, is_beyond_record = self._referee.verdict(value, "", {}, 0)
        if not is_beyond_record:
            return verdict
        agrees = self._call(control, "confirms", witness, value)
        if agrees is False:
            raise JudgeError(f"check() accepts the value {value}, but confirms() does not")
        note = "confirmed by a second checker" if agrees else "the family has no second checker"
        return dataclasses.replace(verdict, reason=note)

    def _fails_on_baseline(self, control: Control) -> bool:
        if not (path := self._task.folder / BASELINE_FILE).is_file():
            return False
        try:
            self._call(Control(max(1, control.budget)), "check", _content(path))
        except workers.WorkerFailed:
            return True
        return False

    def _call(self, control: Control, function: str, *arguments: object) -> Any:
        starting, limits = LIMITS.scaled(max(1, control.budget)), LIMITS.scaled(control.budget)
        with workers.borrowed(self._program, starting, control) as worker:
            return worker.call(function, *arguments, self._params, limits=limits, control=control)


_usable: set[object] = set()


def _parameter(value: object) -> object:
    """The command line gives each as text."""
    return int(value) if isinstance(value, str) and _WHOLE.fullmatch(value) else value


def _content(source: Any) -> bytes:
    """An array or a list is written as rows of numbers, each exactly."""
    if is_file(source):
        return bytes(files.read(source, "witness", MAX_FILE_BYTES))
    if not (isinstance(source, list | tuple) or hasattr(source, "__array__")):
        raise InputError(
            f"a witness must be a path, bytes, an array or a list, not {type(source).__name__}"
        )
    rows = source if isinstance(source, list | tuple) else np.asarray(source).tolist()
    return _rows(rows).encode(errors="replace")


def _rows(data: object) -> str:
    if isinstance(data, np.ndarray | np.generic):
        data = data.tolist()
    if not isinstance(data, list | tuple):
        return str(int(data) if isinstance(data, bool) else data)
    parts = list(map(_rows, data))
    return "".join(parts) if any(each.endswith("\n") for each in parts) else " ".join(parts) + "\n"
