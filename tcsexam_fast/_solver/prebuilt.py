"""Builds the sources of one call ahead of all runs.

Builds take one core and runs may take several, so mixing the two would leave cores idle. Each
source is built once, however often it is given and on however many sets it is run.
"""

import os
from collections.abc import Callable, Sequence

from tcsexam_fast._host.machine import Machine
from tcsexam_fast._host.sandbox import remove_tree
from tcsexam_fast._verify.answers.task import SolverTask

from .build import Build, Program, build
from .includes import leading_headers_of
from .submission import Submission

# Larger programs are built when their turn comes, so that they cannot fill the disk together.
_LARGEST_KEPT_BYTES = 8 << 20


class Prebuilt:
    def __init__(self, limit_s: float | None = None) -> None:
        """`limit_s` replaces the task's limit on a build, except on the baseline's."""
        self._limit_s = limit_s
        self._ready: dict[object, Build] = {}

    def limit_s(self, submission: Submission) -> float | None:
        return None if submission.is_baseline else self._limit_s

    def ready(self, submission: Submission) -> Build | None:
        return self._ready.get(_key(submission))

    def build_all(
        self,
        task: SolverTask,
        sources: Sequence[Submission],
        machine: Machine,
        step: Callable[[], None],
    ) -> None:
        coming = {each.digest: leading_headers_of(each.path) for each in sources}

        def build_one(source: Submission) -> None:
            app = machine.new_folder("app")
            built = build(task, source, app, machine, self.limit_s(source), coming)
            coming.pop(source.digest, None)
            is_program = isinstance(built.outcome, Program)
            is_small = sum(file.stat().st_size for file in os.scandir(app)) <= _LARGEST_KEPT_BYTES
            if is_small or not is_program:
                self._ready[_key(source)] = built
            if not (is_small and is_program):
                remove_tree(app)
            step()

        machine.each(build_one, sources, min(len(sources), machine.num_cores))


def distinct_sources(submissions: Sequence[Submission]) -> list[Submission]:
    sources = (each for each in submissions if each.kind in ("c++", "python") and not each.refusal)
    return list({_key(each): each for each in sources}.values())


def _key(submission: Submission) -> object:
    return submission.kind, submission.digest, submission.is_baseline
