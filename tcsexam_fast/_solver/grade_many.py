"""`grade_many`: grades many solvers on one instance set, sharing the cores and the baseline."""

import dataclasses
import functools
import os
import shutil
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from tcsexam_fast._base import trees
from tcsexam_fast._base.errors import InputError, require_positive
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.progress import progress_bar
from tcsexam_fast._catalogue.find import find_solver_task
from tcsexam_fast._host.machine import Machine
from tcsexam_fast._native import Cancellation
from tcsexam_fast._runs.store import Run, UnstoredRun
from tcsexam_fast._verify.answers.task import LONGEST_S, SolverTask

from .grade import complete_grading
from .plan import PUBLIC_SEED, Plan, admit, generated_set, make_plan
from .prebuilt import Prebuilt, distinct_sources
from .results import Grading
from .source import require_language
from .submission import Language, Submission, baseline_of

_NO_BAR = functools.partial(progress_bar, shown=False)


def grade_many(
    task: PathLike,
    submissions: Iterable[bytes | PathLike],
    *,
    language: Language | None = None,
    instances: PathLike | None = None,
    count: int | None = None,
    seed: int | str | None = None,
    size: int | None = None,
    is_public: bool = False,
    feedback_instances: int | PathLike | None = None,
    anchors: PathLike | None = None,
    reference: PathLike | None = None,
    time_limit: float | None = None,
    build_limit: float | None = None,
    jobs: int | None = None,
    out: PathLike | None = None,
    budget: float = 1.0,
    relocate: bool = False,
    no_sandbox: bool = False,
    cgroup: PathLike | None = None,
    progress: bool = False,
    cancel: Cancellation | None = None,
) -> list[Grading]:
    """Grade each submission as `grade` would, and return the gradings in the same order.

    The instances are a folder, or else are generated from `count`, `seed` and `size`. A folder or
    a seed is hidden from `feedback` unless `is_public`. `feedback_instances`, a count or a
    folder, adds public instances that give feedback and no score. Nothing is stored unless `out`
    is given. docs/training.md explains each argument.
    """
    found = find_solver_task(task)
    require_language(language)
    require_positive("build_limit", build_limit)
    if isinstance(feedback_instances, int):
        require_positive("feedback_instances", feedback_instances)
    if isinstance(submissions, str | bytes | os.PathLike):
        raise InputError("submissions must be a list; `grade` takes a single one")
    if instances is not None and (count, seed, size) != (None, None, None):
        raise InputError("give either instances, or count, seed and size to generate them")
    is_public = is_public or (instances is None and seed in (None, PUBLIC_SEED))
    with Machine(
        jobs=jobs, no_sandbox=no_sandbox, cgroup=cgroup, cancel=cancel, times_solvers=True
    ) as machine:
        place = machine.scratch if out is None else Path(out).absolute()
        plan_for = functools.partial(
            make_plan, found, machine, time_limit=time_limit, budget=budget, out=place
        )
        if (count, seed, size) != (None, None, None):
            instances = generated_set(found, machine, count, seed, size)
            if out is not None:
                machine.require_hidden("run", place)
                instances = _stored_set(instances, place)
        plan = plan_for(instances=instances, anchors=anchors, reference=reference)
        admitted = [admit(plan, each, machine, relocate, language) for each in submissions]
        prebuilt = Prebuilt(build_limit and min(build_limit, LONGEST_S))
        plan = dataclasses.replace(plan, prebuilt=prebuilt)
        if build_limit not in (None, found.build.limit_s):
            departure = f"the build limit is {build_limit:g} s, not {found.build.limit_s:g} s"
            plan = dataclasses.replace(plan, unofficial=(*plan.unofficial, departure))
        trial = None
        if feedback_instances is not None:
            folder = _feedback_set(found, machine, feedback_instances, size)
            trial = plan_for(instances=folder, anchors=None, reference=None)
            trial = dataclasses.replace(trial, prebuilt=prebuilt)

        lacks_b = not all(member.anchors.baseline_known for member in plan.instances.members)
        sources = distinct_sources([baseline_of(found)] * bool(lacks_b and admitted) + admitted)
        with progress_bar("build", len(sources), progress) as step:
            prebuilt.build_all(found, sources, machine, step)
        shown: list[Grading] = []
        if trial:
            # They come first, so that no solver has yet seen anything that it could pass on.
            with progress_bar("feedback", len(admitted), progress) as step:
                shown = _grade_each(trial, admitted, machine, None, step, True, [])
        with progress_bar(found.id, len(admitted), progress) as step:
            stored_in = None if out is None else place
            return _grade_each(plan, admitted, machine, stored_in, step, is_public, shown)


def _grade_each(
    plan: Plan,
    submissions: Sequence[Submission],
    machine: Machine,
    out: Path | None,
    step: Callable[[], None],
    is_public: bool,
    trials: Sequence[Grading],
) -> list[Grading]:
    gradings: dict[int, Grading] = {}

    def grade_one(position: int) -> None:
        trial = trials[position].records if trials else ()
        with UnstoredRun() if out is None else Run(out / f"{position:04}", "create") as run:
            gradings[position] = complete_grading(
                plan, submissions[position], machine, run, _NO_BAR, is_public, trial
            )
        step()

    # One more than can run, so that a core never waits for the steps between two leases.
    at_once = min(len(submissions), (machine.jobs or machine.num_cores) + 1)
    machine.each(grade_one, range(len(submissions)), at_once)
    return [gradings[position] for position in range(len(submissions))]


def _feedback_set(
    task: SolverTask, machine: Machine, wanted: int | PathLike, size: int | None
) -> PathLike:
    return generated_set(task, machine, wanted, None, size) if isinstance(wanted, int) else wanted


def _stored_set(folder: Path, out: Path) -> Path:
    """Stored runs need their instances to be checked again."""
    stored = out / "instances"
    try:
        if not stored.exists():
            shutil.copytree(folder, out / ".instances", dirs_exist_ok=True).rename(stored)
    except OSError as error:
        raise InputError(f"cannot store runs in {out}: {error}") from None
    if len({trees.trusted_digest(each) for each in (folder, stored)}) > 1:
        raise InputError(f"{stored} holds other instances; name a new folder")
    return stored
