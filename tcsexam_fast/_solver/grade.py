"""`grade`: builds a solver, runs it on each instance, stores the verdicts and scores them."""

import functools
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Unpack

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.options import RunOptions, SeriesKeywords, with_keywords_of
from tcsexam_fast._base.progress import Progress, progress_bar
from tcsexam_fast._cluster import executor_for
from tcsexam_fast._host.executor import Executor
from tcsexam_fast._native import Cancellation
from tcsexam_fast._runs.entries import Label, Record
from tcsexam_fast._runs.export import export_records
from tcsexam_fast._runs.place import Place
from tcsexam_fast._runs.store import Run
from tcsexam_fast._verify.answers.task import SolverTask, find_solver_task

from .attempt import SolverAttempt
from .build import BuildJob
from .plan import Plan, make_plan
from .results import Grading, read_grading
from .series import Series, series_of
from .source import submission_of
from .submission import Submission

Attempts = dict[Label, SolverAttempt]
"""Of one solver, at each time limit and seed."""


@with_keywords_of(RunOptions)
def grade(
    task: PathLike,
    submission: bytes | PathLike,
    *,
    repeats: int = 1,
    out: PathLike | None = None,
    progress: bool = False,
    cancel: Cancellation | None = None,
    **keywords: Unpack[SeriesKeywords],
) -> Grading:
    """Grade a folder, an executable, a source file or its bytes, or "baseline".

    `time_limit` may be a list, and `repeats` runs each instance with so many seeds.
    The run is stored in `out`, or else in a default place. An unfinished run of the same grading
    is resumed. Raises InputError for wrong arguments or data, and JudgeError if the host
    cannot confine a solver or store the run. docs/solvers.md explains each argument.
    """
    found = find_solver_task(task)
    options, series = series_of(found, keywords, repeats)
    shown = functools.partial(progress_bar, shown=progress)
    with executor_for(options, cancel) as executor:
        place = Place.of(out, found.id)
        return grade_on(executor, found, submission, options, place, shown, series=series)


def grade_on(
    executor: Executor,
    task: SolverTask,
    submission: bytes | PathLike,
    options: RunOptions,
    place: Place,
    progress: Progress,
    *,
    series: Series | None = None,
    is_public: bool = False,
    also_hidden: Collection[Path] = (),
) -> Grading:
    """Plan, admit and run one grading. No run is opened if anything is refused."""
    found = submission_of(task, submission, None, executor)
    plan = make_plan(task, options, executor, place, [found], also_hidden)
    attempts = attempts_of(plan, found, series or Series((plan.conditions.limit_s,)))
    with place.open({label: each.identity for label, each in attempts.items()}) as run:
        begin_grading(attempts, run)
        return complete_grading(attempts, run, progress, is_public)


def attempts_of(
    plan: Plan, submission: Submission, series: Series, shared: BuildJob | None = None
) -> Attempts:
    build = shared or plan.build_of(submission)
    return {
        label: SolverAttempt(plan.at(limit_s, seed), submission, build)
        for label, limit_s, seed in series.steps(plan.task.id)
    }


def begin_grading(attempts: Attempts, run: Run) -> None:
    """Begin or resume them. The run must hold no others."""
    if run.exam_plan() or any(stored.label not in attempts for stored in run.gradings()):
        raise InputError(f"the run {run.folder} holds other gradings; name a new folder")
    for label, attempt in attempts.items():
        attempt.begin(run, label)


def complete_grading(
    attempts: Attempts, run: Run, progress: Progress, is_public: bool, trial: Sequence[Record] = ()
) -> Grading:
    """The last two are for its feedback."""
    for attempt in attempts.values():
        attempt.complete(progress)
        if run.is_stored:
            export_records(run, attempt.stored)
    return read_grading(run, is_public, trial)
