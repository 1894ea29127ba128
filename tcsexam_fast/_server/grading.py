"""Grades the solver of one job, carrying on from whatever its run already holds."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .. import _digests
from .._errors import JudgeError
from .._machine import Machine
from .._native import Cancellation
from .._progress import Progress
from .._runs.store import Run
from .._solver import results
from .._solver.feedback import run_feedback
from .._solver.grade import complete_grading
from .._solver.plan import Plan, admit, make_plan
from .job_store import Request
from .library import Library
from .messages import Grading
from .settings import Settings

_SHARED_CORES = "the server's checks share the solvers' cores"


def grade_job(
    settings: Settings,
    library: Library,
    request: Request,
    folder: Path,
    on_graded: Callable[[int], None],
    stop: Cancellation,
) -> Grading:
    """Uses the cores of the calling thread. Raises JudgeError where `grade` would give no score."""
    with Machine(
        no_sandbox=settings.no_sandbox, cgroup=settings.cgroup, cancel=stop, times_solvers=True
    ) as machine:
        plan = make_plan(
            library.solver_task(request.task),
            machine,
            instances=library.folder(request.task, request.set),
            anchors=None,
            reference=None,
            time_limit=request.time_limit,
            budget=settings.budget,
            out=folder,
        )
        submission = admit(plan, folder / request.submission, machine, settings.relocate)
        if submission.digest != request.digest:
            raise JudgeError("the stored submission is not what was posted; post it again")
        # Where a restart changed the conditions, the job begins another run.
        conditions = _digests.of_values(plan.identity(submission, machine))
        with Run(folder / f"run-{conditions[:16]}", "create") as run:
            grading = complete_grading(plan, submission, machine, run, _progress(plan, on_graded))
    _require_scored(grading)
    is_shown = request.set == "public" and not results.build_failure(grading.records)
    return Grading(
        baseline_score=grading.baseline_score,
        reward=grading.reward,
        reward_clipped=grading.reward_clipped,
        provisional=grading.provisional,
        feedback=run_feedback(grading.records) if is_shown else grading.feedback,
        build_log=grading.build_log,
        warnings=grading.warnings,
        unofficial=grading.unofficial + ((_SHARED_CORES,) if settings.shares_cores else ()),
        flags=grading.flags,
        protection=grading.protection,
        records=grading.records,
    )


def _progress(plan: Plan, on_graded: Callable[[int], None]) -> Progress:
    counting = threading.Lock()

    @contextmanager
    def stage(title: str, pending: int) -> Iterator[Callable[[], None]]:
        graded = len(plan.instances.members) - pending

        def step() -> None:
            nonlocal graded
            with counting:
                graded += 1
                on_graded(graded)

        yield step if title == plan.task.id else lambda: None

    return stage


def _require_scored(grading: results.Grading) -> None:
    for record in grading.records:
        if record.status == "judge_failed":
            raise JudgeError(f"{record.instance}: {record.reason}")
    if grading.baseline_score is None:
        raise JudgeError("; ".join(["the judge failed on the baseline", *grading.warnings]))
