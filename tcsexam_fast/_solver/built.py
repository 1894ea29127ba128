"""A solver that is built and can be run. This is where a cluster takes the place of this host."""

import functools
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Protocol

from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._host.machine import Machine
from tcsexam_fast._host.sandbox import remove_tree

from .build import Build, Program, build
from .endings import PassResult
from .instances import Member
from .plan import Plan
from .runner import Runner
from .submission import Submission

RunOne = Callable[[Member, float, Path | None], tuple[Verdict, list[PassResult]]]
"""As `Runner.run`."""
Work = Callable[[Member, RunOne], None]


class Built(Protocol):
    failure: Verdict | None
    """What every instance gets, if there is no program."""
    log: str
    warnings: list[str]
    """Running may add to them."""

    def each(self, work: Work, members: Sequence[Member], *, in_turn: bool = False) -> None:
        """Do the work for every instance; with `in_turn`, one after another on one host.

        Where the run that it calls is lost, the work is begun again.
        """


@functools.singledispatch
def built_on(machine: Machine, plan: Plan, submission: Submission) -> AbstractContextManager[Built]:
    return _built_here(machine, plan, submission)


@contextmanager
def _built_here(machine: Machine, plan: Plan, submission: Submission) -> Iterator[Built]:
    if ready := plan.prebuilt.ready(submission):
        yield _Local(machine, plan, ready)
        return
    app, limit_s = machine.new_folder("app"), plan.prebuilt.limit_s(submission)
    made = machine.call(lambda: build(plan.task, submission, app, machine, limit_s))
    yield _Local(machine, plan, made)
    remove_tree(app)


class _Local:
    def __init__(self, machine: Machine, plan: Plan, made: Build) -> None:
        self._machine, self._plan, self._outcome = machine, plan, made.outcome
        self.failure = made.outcome if isinstance(made.outcome, Verdict) else None
        self.log = made.log
        self.warnings = [made.warning] if made.warning else []

    def each(self, work: Work, members: Sequence[Member], *, in_turn: bool = False) -> None:
        machine, plan, program = self._machine, self._plan, self._outcome
        assert isinstance(program, Program)
        runner = Runner(
            plan.task, plan.instances.folder, program, machine, plan.memory_mb, plan.budget
        )
        machine.each(lambda one: work(one, runner.run), members, 1 if in_turn else plan.workers)
