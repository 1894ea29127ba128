"""The tools that a task promises its solvers, and which of them this host lacks."""

import dataclasses
import functools
import mmap
import os
import stat
from collections.abc import Sequence

from tcsexam_fast._base import trees
from tcsexam_fast._host.sandbox import Layout, View, python_runtime
from tcsexam_fast._verify.answers.task import SolverTask

from .languages import Language, toolchain_home
from .submission import Submission


def promised_paths(task: SolverTask) -> tuple[str, ...]:
    """Those that the host has. A solver is shown them."""
    return tuple(path for path in task.build.promises if path[0] == "/" and os.path.exists(path))


def missing_tools(task: SolverTask, layout: Layout) -> tuple[str, ...]:
    view = solvers_view(task, layout)
    return tuple(tool for tool in task.build.promises if not view.has(tool))


def solvers_view(task: SolverTask, layout: Layout) -> View:
    return _view(promised_paths(task), layout)


def with_toolchain(task: SolverTask, layout: Layout, language: Language | None) -> Layout:
    """Where the system lacks the language's tools, the caller's are shown, such as rustup's."""
    if language is None or not language.home or layout.image is not None:
        return layout
    if all(map(solvers_view(task, layout).has, language.tools)):
        return layout
    if (home := toolchain_home(language)) is None:
        return layout
    folders = (*layout.program_folders, f"{home}/bin")
    return dataclasses.replace(layout, toolchain=home, program_folders=folders)


@functools.lru_cache(maxsize=16)
def _view(promised: tuple[str, ...], layout: Layout) -> View:
    return View((*python_runtime()[1], *promised), layout)


def tools_to_watch(
    task: SolverTask, submission: Submission, layout: Layout, is_traced: bool
) -> tuple[str, ...]:
    """The missing tools that it may ask for.

    Watching slows each call that takes a path, so a single file is watched only for what it names.
    """
    if submission.is_baseline or submission.refusal:
        return ()
    missing = missing_tools(task, layout)
    if layout.image is not None:  # An image made for one language need not have every compiler.
        needs = (tool for tool in task.build.needs if not solvers_view(task, layout).has(tool))
        missing = tuple(dict.fromkeys([*missing, *needs]))
    if not missing or (is_traced and submission.kind == "folder"):
        return missing
    return _named_in(submission, missing)


def _named_in(submission: Submission, tools: Sequence[str]) -> tuple[str, ...]:
    words = {tool: os.fsencode(tool.removeprefix("/usr/include/")) for tool in tools}
    named: set[str] = set()
    for name, status in trees.listed(submission.path):
        if stat.S_ISREG(status.st_mode) and status.st_size:
            with (
                open(submission.path / name, "rb") as file,
                mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as content,
            ):
                named.update(tool for tool, word in words.items() if content.find(word) >= 0)
    return tuple(tool for tool in tools if tool in named)
