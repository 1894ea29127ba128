"""`grade`: builds a solver, runs it on each instance, stores the verdicts and scores them."""

import dataclasses
import functools
import shutil
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Unpack

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.options import RunKeywords, RunOptions, with_keywords_of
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
from .plan import make_plan
from .results import Grading, read_grading
from .source import submission_of


@with_keywords_of(RunOptions)
def grade(
    task: PathLike,
    submission: bytes | PathLike,
    *,
    out: PathLike | None = None,
    progress: bool = False,
    cancel: Cancellation | None = None,
    **keywords: Unpack[RunKeywords],
) -> Grading:
    """Grade a folder, an executable, a C++ or Python file or its bytes, or "baseline".

    The run is stored in `out`, or else in a default place. An unfinished run of the same grading
    is resumed. Raises InputError for wrong arguments or data, and JudgeError if the host
    cannot confine a solver or store the run. docs/solvers.md explains each argument.
    """
    found, options = find_solver_task(task), RunOptions(**keywords)
    shown = functools.partial(progress_bar, shown=progress)
    with executor_for(options, cancel) as executor:
        return grade_on(executor, found, submission, options, Place.of(out, found.id), shown)


def grade_on(
    executor: Executor,
    task: SolverTask,
    submission: bytes | PathLike,
    options: RunOptions,
    place: Place,
    progress: Progress,
    *,
    is_public: bool = False,
    also_hidden: Collection[Path] = (),
) -> Grading:
    """Plan, admit and run one grading. No run is opened if anything is refused."""
    found = submission_of(task, submission, None, executor)
    attempt = SolverAttempt(make_plan(task, options, executor, place, [found], also_hidden), found)
    with place.open({Label(task.id): attempt.identity}) as run:
        return complete_grading(attempt, run, progress, is_public)


def complete_grading(
    attempt: SolverAttempt,
    run: Run,
    progress: Progress,
    is_public: bool,
    trial: Sequence[Record] = (),
) -> Grading:
    """Begin or resume the one grading that the run holds. The last two are for its feedback."""
    label = Label(attempt.plan.task.id)
    if run.exam_plan() or any(stored.label != label for stored in run.gradings()):
        raise InputError(f"the run {run.folder} holds other gradings; name a new folder")
    source = attempt.submission.path
    is_kept = run.is_stored and source.is_relative_to(attempt.plan.executor.scratch)
    if is_kept:  # It was given as bytes, and exists nowhere else.
        attempt.submission = dataclasses.replace(attempt.submission, path=run.folder / source.name)
    attempt.begin(run, label)
    if is_kept:
        shutil.copyfile(source, attempt.submission.path)
    summary = attempt.complete(progress)
    if run.is_stored:
        export_records(run, attempt.stored)
    return read_grading(run, attempt.stored, summary, is_public, trial)
