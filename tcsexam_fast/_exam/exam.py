"""`exam`: grades every attempt of every model on a suite, and gives the Index."""

import functools
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from tcsexam_fast._base import digests
from tcsexam_fast._base.errors import InputError, require_positive
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.progress import progress_bar
from tcsexam_fast._catalogue.find import find_solver_task
from tcsexam_fast._host.machine import Machine
from tcsexam_fast._native import Cancellation
from tcsexam_fast._runs.entries import ExamPlan, Label, path_text
from tcsexam_fast._runs.store import Run, open_for_grading, run_place
from tcsexam_fast._solver.grade import grading_machine
from tcsexam_fast._solver.job import BASELINE_STAGE, SolverJob
from tcsexam_fast._solver.plan import Plan, admit

from .folders import files_in, find_attempts, solver_in
from .objects import ObjectJob, ObjectJudge
from .results import Exam, export_exam, read_exam
from .solver_plans import SolverPlanner
from .suites import Protocol, find_suite
from .upstream import Checkout

Job = SolverJob | ObjectJob


def exam(
    folder: PathLike,
    *,
    suite: PathLike,
    instances: PathLike | None = None,
    anchors: PathLike | None = None,
    reference: PathLike | None = None,
    upstream: PathLike | None = None,
    lean_project: PathLike | None = None,
    protocol: Protocol | None = None,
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
) -> Exam:
    """Grade FOLDER/MODEL/TASK/ATTEMPT/, and carry on whatever the run in `out` has begun.

    docs/exams.md explains each argument.
    """
    require_positive("budget", budget)
    if protocol not in (None, "online", "offline"):
        raise InputError(f"protocol must be online or offline, not {protocol!r}")
    found = find_suite(suite)
    tasks = {task.id: task for task in found.tasks}
    attempts, models = find_attempts(Path(folder).absolute(), tasks)
    checkout = None if upstream is None else Checkout(upstream)
    with grading_machine(ray, jobs, no_sandbox, cgroup, cancel) as machine:
        machine.require_hidden("other submissions", folder)
        planner = SolverPlanner(
            machine=machine,
            suite=found.suite,
            instances=_existing_folder("instances", instances),
            anchors=_existing_folder("anchors", anchors),
            reference=reference,
            checkout=checkout,
            time_limit=time_limit,
            budget=budget,
            out=run_place(out),
        )
        plans = {
            task.id: planner.plan(find_solver_task(task.folder or task.id))
            for task in found.tasks
            if task.track == "solver" and any(label.task == task.id for label in attempts)
        }
        solvers = {
            label: admit(plans[label.task], solver_in(path), machine, relocate)
            for label, path in attempts.items()
            if label.task in plans
        }
        plan = ExamPlan(
            suite=found.suite,
            tasks=tuple((task.track, task.id) for task in found.tasks),
            attempts_per_task=_attempts_per_task(list(attempts), models),
            solver_protocol=protocol or found.default_solver_protocol,
            solver_reference_id=_reference_id(list(plans.values())),
            upstream=None if checkout is None else path_text(checkout.folder),
            lean_project=None if lean_project is None else path_text(Path(lean_project)),
        )
        identities = (
            plans[label.task].identity(solvers[label], machine)
            if label in solvers
            else _stamps(path)
            for label, path in attempts.items()
        )
        inputs = digests.of_values(plan.suite, plan.tasks, [*map(str, attempts)], *identities)
        with open_for_grading(out, "exam", inputs) as run:
            _require_same_exam(run, plan, set(attempts))
            run.set_exam_plan(plan)
            judge = ObjectJudge(run, machine, plan, budget)
            work = [
                SolverJob(plans[label.task], solvers[label], machine, run, label)
                if label in solvers
                else ObjectJob(judge, tasks[label.task], path, label)
                for label, path in attempts.items()
            ]
            _complete(work, machine, run, progress)
            export_exam(run, plan)
            return read_exam(run, plan)


def _complete(work: list[Job], machine: Machine, run: Run, shown: bool) -> None:
    """Gradings go side by side, the longest first, so that one's tail overlaps the next one."""
    work.sort(key=lambda job: job.most_seconds(), reverse=True)
    if shown:
        most = timedelta(seconds=round(sum(job.most_seconds() for job in work)))
        print(
            f"{len(work)} attempt(s), stored in {run.folder}\n"
            f"at most {most}, and the time for checking, if every limit is used up",
            file=sys.stderr,
        )
    with progress_bar("exam", sum(job.steps() for job in work), shown) as step:
        stage = functools.partial(_stage_of_one_bar, step)

        def complete(job: Job) -> None:
            job.complete(stage)

        machine.each(complete, work, min(len(work), machine.num_cores))


@contextmanager
def _stage_of_one_bar(
    step: Callable[[], None], title: str, total: int
) -> Iterator[Callable[[], None]]:
    yield (lambda: None) if title == BASELINE_STAGE else step


def _stamps(attempt: Path) -> list[tuple[str, int]]:
    """Changes whenever a witness or a Lean file of the attempt does."""
    return [(str(file), file.stat().st_ctime_ns) for file in files_in(attempt)]


def _existing_folder(role: str, path: PathLike | None) -> Path | None:
    if path is not None and not Path(path).is_dir():
        raise InputError(f"{role} must be a folder with a folder for each task, and {path} is none")
    return None if path is None else Path(path)


def _attempts_per_task(labels: Sequence[Label], models: Sequence[str]) -> dict[str, int]:
    """A model is taken to have planned as many attempts as it made at any one task."""
    planned = dict.fromkeys(models, 1)
    for (model, _), count in Counter((label.model, label.task) for label in labels).items():
        planned[model] = max(planned[model], count)
    return planned


def _reference_id(plans: Sequence[Plan]) -> str:
    return "+".join(sorted({plan.reference.id for plan in plans if plan.reference})) or "none"


def _require_same_exam(run: Run, plan: ExamPlan, labels: set[Label]) -> None:
    """Attempts may be added to a run, but none may vanish from it."""
    earlier = run.exam_plan()
    if earlier and (earlier.suite, earlier.tasks) != (plan.suite, plan.tasks):
        raise InputError(f"the run {run.folder} is of another suite; name a new folder")
    if gone := [stored.label for stored in run.gradings() if stored.label not in labels]:
        raise InputError(
            f"the run {run.folder} holds {gone[0]}, which this exam lacks; name a new folder"
        )
