"""Graders that users write in Python or Numba, in a file of the task's folder.

The file defines `load(*instance_files: bytes)`, which returns anything, and
`check(loaded, *answer_files: bytes, **params: str)`, which returns the value. Either raises
ValueError to reject its input. Both run in a worker process, which keeps what `load` returned.
A worker that has not seen an instance yet loads it before its first check.
"""

import functools
import itertools
import math
import os
import weakref
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from tcsexam_fast._base.errors import JudgeError
from tcsexam_fast._host import workers
from tcsexam_fast._host.workers import CallLimits, Program, Worker, WorkerFailed
from tcsexam_fast._native import Control, Rejection, Text
from tcsexam_fast._verify.answers.task import SolverTask

from . import GraderFailed

LIMITS = CallLimits(seconds=60, memory_mb=4096)
"""For each call of `load` or `check`, at a budget of 1."""

_CHILD = Path(__file__).with_name("plugin_child.py")
_keys = itertools.count()
_usable: set[Program] = set()


class PluginChecker:
    def __init__(self, program: Program, control: Control, files: Sequence[Text]) -> None:
        self._program, self._files, self._key = program, files, next(_keys)
        self._budget = control.budget
        with _worker(program, control) as worker:
            self._load(worker, control)

    def _load(self, worker: Worker, control: Control) -> None:
        released = [worker.released.pop() for _ in range(len(worker.released))]
        worker.held.difference_update(released)
        arguments = self._key, list(map(bytes, self._files)), released
        limits = LIMITS.scaled(max(1, self._budget, control.budget))
        try:
            refusal = worker.call("load", *arguments, limits=limits, control=control)
        except WorkerFailed as error:
            raise JudgeError(f"the instance could not be loaded: {error}") from None
        if refusal is not None:
            raise Rejection(f"{self._files[0].name}: {refusal}")
        worker.held.add(self._key)
        weakref.finalize(self, worker.released.append, self._key)

    def check(
        self,
        files: Sequence[Text],
        params: Mapping[str, str],
        allow_customary: bool,
        control: Control,
        /,
    ) -> tuple[bool, int | float, str]:
        arguments = self._key, list(map(bytes, files)), dict(params)
        limits = LIMITS.scaled(control.budget)
        with _worker(self._program, control, self._key) as worker:
            if self._key not in worker.held:
                try:
                    self._load(worker, control)
                except Rejection as error:  # It must not read as the answer's.
                    raise JudgeError(f"the instance could not be loaded again: {error}") from None
            try:
                kind, value = worker.call("check", *arguments, limits=limits, control=control)
            except WorkerFailed as error:
                raise GraderFailed(str(error)) from None
        if kind == "rejected":
            raise Rejection(f"{files[0].name}: {value}")
        if kind == "no number":
            raise JudgeError(f"{self._program.script}: check() returned {value}, not a number")
        if isinstance(value, float) and not math.isfinite(value):
            raise Rejection(f"{files[0].name}: the value is {value}")
        return True, value, ""

    def for_solver(self) -> None:
        return None


def plugin_loader(
    task: SolverTask, file_name: str, control: Control
) -> Callable[[Sequence[Text]], PluginChecker]:
    """Raises JudgeError if the grader cannot be imported."""
    path = task.folder / file_name
    if not os.path.isfile(path):
        raise JudgeError(f"the task's grader {path} is missing")
    program = workers.task_program(_CHILD, path)
    if program not in _usable:
        with _worker(program, control) as worker, suppress(WorkerFailed):
            if not worker.call("is_complete", limits=LIMITS, control=control):
                raise JudgeError(f"{path} must define load() and check()")
        _usable.add(program)
    return functools.partial(PluginChecker, program, control)


def _worker(
    program: Program, control: Control, holding: int | None = None
) -> AbstractContextManager[Worker]:
    """A small budget is meant for the answer, so it does not shorten the imports."""
    return workers.borrowed(program, LIMITS.scaled(max(1, control.budget)), control, holding)
