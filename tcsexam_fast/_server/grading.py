"""Grades the solver of one job, resuming from whatever its run already holds."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from tcsexam_fast._base.errors import JudgeError
from tcsexam_fast._base.progress import Progress
from tcsexam_fast._cluster import executor_for
from tcsexam_fast._native import Cancellation
from tcsexam_fast._runs.place import Place
from tcsexam_fast._solver import results
from tcsexam_fast._solver.grade import grade_on
from tcsexam_fast._solver.grade_many import Batch, Sets
from tcsexam_fast._solver.series import series_of
from tcsexam_fast._solver.submission import find_submission

from . import uploads
from .job_store import Request
from .library import Library
from .messages import BatchRules, Grading, SetName
from .settings import Settings

_SHARED_CORES = "the server's checks share the solvers' cores"


def grade_job(
    settings: Settings,
    library: Library,
    request: Request,
    folder: Path,
    on_graded: Callable[[int], None],
    stop: Cancellation,
) -> Grading | list[Grading]:
    """Uses the cores of the calling thread. Raises JudgeError where `grade` would give no score.

    Of many solvers, each has its own null scores in that case.
    """
    task, submission = library.solver_task(request.task), folder / request.submission
    if find_submission(task, submission).digest != request.digest:
        raise JudgeError("the stored submission is not what was posted; post it again")
    options = library.run_options(task.id, request.set, request.time_limit)
    if request.batch is not None:
        paths = [uploads.stored_in(place) for place in sorted(submission.iterdir())]
        solvers = [find_submission(task, path) for path in paths]
        rules = request.batch
        sets = sets_of(rules, request.set)
        options = replace(options, build_limit=rules.build_limit)
        if sets.is_seeded:
            options = replace(options, instances=None, upstream=None)
        _, series = series_of(
            task, {"time_limit": rules.time_limit or request.time_limit}, rules.repeats
        )
        progress, hidden = (
            _progress(task.id, len(solvers), on_graded),
            library.hidden_files(task.id),
        )
        with executor_for(options, stop) as executor:
            batch = Batch(executor, task, solvers, options, series, sets, None, progress, hidden)
            return [_message(settings, each) for each in batch.grade()]
    # Where a restart changed the conditions, the job begins another run.
    place = Place(folder, "run", resumes_finished=True)
    progress = _progress(task.id, library.count(task.id, request.set), on_graded)
    with executor_for(options, stop) as executor:
        is_public = request.set == "public"
        grading = grade_on(
            executor,
            task,
            submission,
            options,
            place,
            progress,
            is_public=is_public,
            also_hidden=library.hidden_files(task.id),
        )
    if fault := results.judge_fault(grading):
        raise JudgeError(fault)
    return _message(settings, grading)


def sets_of(rules: BatchRules, set_name: SetName) -> Sets:
    is_public = rules.is_public or (set_name == "public" and rules.seed is None)
    return Sets(
        rules.count, rules.seed, rules.size, rules.difficulty, is_public, rules.feedback_instances
    )


def _message(settings: Settings, grading: results.Grading) -> Grading:
    return Grading(
        baseline_score=grading.baseline_score,
        reward=grading.reward,
        reward_clipped=grading.reward_clipped,
        provisional=grading.provisional,
        feedback=grading.feedback,
        build_log=grading.build_log,
        warnings=grading.warnings,
        unofficial=grading.unofficial + ((_SHARED_CORES,) if settings.shares_cores else ()),
        flags=grading.flags,
        protection=grading.protection,
        records=grading.records,
        spread=grading.spread,
        curve=grading.curve,
    )


def _progress(task: str, total: int, on_graded: Callable[[int], None]) -> Progress:
    counting = threading.Lock()

    @contextmanager
    def stage(title: str, pending: int) -> Iterator[Callable[[], None]]:
        graded = total - pending

        def step() -> None:
            nonlocal graded
            with counting:
                graded += 1
                on_graded(graded)

        yield step if title == task else lambda: None

    return stage
