"""Finds the grader of a solver task.

`grader` in task.toml names a Python file in the task's folder or a bundled grader, by default the
one with the task's id. Bundled graders are native. The few that need something of Python's, such as
a prover, are wrapped by a module here that defines `load(files) -> Checker`.
"""

import functools
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import Protocol

from tcsexam_fast import _native
from tcsexam_fast._base.errors import InputError
from tcsexam_fast._native import Control, Text
from tcsexam_fast._verify.answers.task import SolverTask

Outcome = tuple[bool, int | float, str] | str
"""Whether the answer solves the instance, its value, and a remark. Or else why it is rejected."""


class Checker(Protocol):
    """A parsed instance, as in csrc/grading/grader.h."""

    def check(
        self,
        files: Sequence[Text],
        params: Mapping[str, str],
        allow_customary: bool,
        control: Control,
        /,
    ) -> Outcome:
        """Raises Rejection, Undecided, or JudgeError if the host lacks something."""

    def for_solver(self) -> bytes | None:
        """The first file as solvers are promised it, if it was given in another format."""


Loader = Callable[[Sequence[Text]], Checker]


class GraderFailed(Exception):
    """A task's own grader raised, exited, died or ran out of time while it checked an answer."""


def find_loader(task: SolverTask, control: Control | None = None) -> Loader:
    """`control` limits and cancels the loading of instances, where the grader is the task's own."""
    name = task.grader or task.id
    if task.has_own_grader:
        from .plugin import plugin_loader

        return plugin_loader(task, name, control or Control())
    loader = _bundled_loader(name)
    if loader is None:
        raise InputError(
            f"{task.folder}: there is no grader named {name!r}; "
            'set `grader` in task.toml to a bundled task\'s id or to "grader.py"'
        )
    return loader


@functools.cache
def _bundled_loader(name: str) -> Loader | None:
    module_name = name.replace("-", "_")
    if module_name.isidentifier() and find_spec(f"{__name__}.{module_name}"):
        loader: Loader = import_module(f"{__name__}.{module_name}").load
        return loader
    return functools.partial(_native.load, name) if _native.has_grader(name) else None
