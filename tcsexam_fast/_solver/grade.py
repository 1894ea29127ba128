"""`grade`: builds a solver, runs it on each instance, stores the verdicts and scores them."""

import dataclasses
import functools
import shutil
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from tcsexam_fast._base import digests
from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.progress import Progress, progress_bar
from tcsexam_fast._catalogue.find import find_solver_task
from tcsexam_fast._host.machine import Machine
from tcsexam_fast._native import Cancellation
from tcsexam_fast._runs.entries import Label, Record
from tcsexam_fast._runs.export import export_records
from tcsexam_fast._runs.store import Run, open_for_grading, run_place
from tcsexam_fast._verify.answers.task import SolverTask

from .job import SolverJob
from .plan import Plan, admit, make_plan
from .results import Grading, read_grading
from .submission import Submission


def grade(
    task: PathLike,
    submission: bytes | PathLike,
    *,
    instances: PathLike | None = None,
    anchors: PathLike | None = None,
    reference: PathLike | None = None,
    time_limit: float | None = None,
    jobs: int | None = None,
    out: PathLike | None = None,
    budget: float = 1.0,
    relocate: bool = False,
    no_sandbox: bool = False,
    cgroup: PathLike | None = None,
    ray: str | None = None,
    progress: bool = False,
    cancel: Cancellation | None = None,
) -> Grading:
    """Grade a folder, an executable, a C++ or Python file or its bytes, or "baseline".

    The run is stored in `out`, or else in a default place. An unfinished run of the same grading
    is carried on. Raises InputError for wrong arguments or data, and JudgeError if the host
    cannot confine a solver or store the run. docs/solvers.md explains each argument.
    """
    found = find_solver_task(task)
    with grading_machine(ray, jobs, no_sandbox, cgroup, cancel) as machine:
        return grade_on(
            machine,
            found,
            submission,
            instances=instances,
            anchors=anchors,
            reference=reference,
            time_limit=time_limit,
            budget=budget,
            relocate=relocate,
            place=run_place(out),
            open_run=functools.partial(open_for_grading, out, found.id),
            progress=functools.partial(progress_bar, shown=progress),
        )


def grade_on(
    machine: Machine,
    task: SolverTask,
    submission: bytes | PathLike,
    *,
    instances: PathLike | None,
    is_public: bool = False,
    anchors: PathLike | None = None,
    reference: PathLike | None = None,
    time_limit: float | None,
    budget: float,
    relocate: bool,
    place: Path,
    open_run: Callable[[str], AbstractContextManager[Run]],
    progress: Progress,
) -> Grading:
    """Plan, admit and run one grading.

    `open_run` is given a digest of all that must stay the same for a run to be carried on, and
    opens a run within `place`. It is not called if anything is refused.
    """
    plan = make_plan(
        task,
        machine,
        instances=instances,
        anchors=anchors,
        reference=reference,
        time_limit=time_limit,
        budget=budget,
        out=place,
    )
    admitted = admit(plan, submission, machine, relocate)
    with open_run(digests.of_values(task.id, plan.identity(admitted, machine))) as run:
        return complete_grading(plan, admitted, machine, run, progress, is_public)


def grading_machine(
    ray: str | None,
    jobs: int | None,
    no_sandbox: bool,
    cgroup: PathLike | None,
    cancel: Cancellation | None,
) -> Machine:
    """This host, or else the Ray cluster at the address `ray`."""
    if ray is None:
        return Machine(
            jobs=jobs, no_sandbox=no_sandbox, cgroup=cgroup, cancel=cancel, times_solvers=True
        )
    from tcsexam_fast._cluster import Cluster

    return Cluster(ray, jobs=jobs, no_sandbox=no_sandbox, cgroup=cgroup, cancel=cancel)


def complete_grading(
    plan: Plan,
    submission: Submission,
    machine: Machine,
    run: Run,
    progress: Progress,
    is_public: bool,
    trial: Sequence[Record] = (),
) -> Grading:
    """Begin or carry on the one grading that the run holds. The last two are for its feedback."""
    label = Label(plan.task.id)
    if run.exam_plan() or any(stored.label != label for stored in run.gradings()):
        raise InputError(f"the run {run.folder} holds other gradings; name a new folder")
    source = submission.path
    is_kept = run.is_stored and source.is_relative_to(machine.scratch)
    if is_kept:  # It was given as bytes, and exists nowhere else.
        submission = dataclasses.replace(submission, path=run.folder / source.name)
    job = SolverJob(plan, submission, machine, run, label)
    if is_kept:
        shutil.copyfile(source, submission.path)
    summary = job.complete(progress)
    if run.is_stored:
        export_records(run, job.stored)
    return read_grading(run, job.stored, summary, is_public, trial)
