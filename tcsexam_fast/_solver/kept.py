"""A run keeps the source that it graded, so that a grading can be repeated as it was."""

import shutil
from collections.abc import Callable, Collection
from pathlib import Path

from tcsexam_fast._base import trees
from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.options import RunOptions
from tcsexam_fast._base.writing import replacing_folder
from tcsexam_fast._host.executor import Executor
from tcsexam_fast._host.sandbox import NoRoom, remove_tree
from tcsexam_fast._runs.store import SUBMISSION_INPUT, Run, StoredGrading
from tcsexam_fast._verify.answers.task import SolverTask

from .build import BuildJob
from .copying import copy_folder
from .environment import environment_of
from .runner import Conditions
from .submission import Submission, baseline_of, find_submission, has_baseline

MAX_SOURCE_BYTES = 256 << 20


def kept_path(run: Run, submission: Submission) -> Path:
    return run.source_folder(submission.digest) / (submission.path.name or "app")


def keep(run: Run, submission: Submission) -> str | None:
    """Return a warning if it could not be kept."""
    target = kept_path(run, submission)
    if submission.refusal or target.exists():
        return None
    try:
        if sum(status.st_size for _, status in trees.listed(submission.path)) > MAX_SOURCE_BYTES:
            return f"the run keeps no copy of a submission above {MAX_SOURCE_BYTES >> 20} MB"
        with replacing_folder(target) as draft:
            try:
                _copy(submission, draft)
            except BaseException:
                remove_tree(draft)
                raise
    except (OSError, NoRoom, trees.Unfit, InputError) as error:
        return f"the run keeps no copy of the submission: {error or 'there is no room'}"
    return None


def _copy(submission: Submission, draft: Path) -> None:
    remove_tree(draft)
    if submission.kind == "folder":
        draft.mkdir()
        copy_folder(submission.path, draft)
    else:
        shutil.copyfile(submission.path, draft)
    if trees.digest(draft) != submission.digest:
        raise InputError("it changed while it was graded")


def stored_submission(task: SolverTask, run: Run, stored: StoredGrading) -> Submission:
    """The run's copy, or else the original. Raises InputError unless it is what was graded."""
    digest, original = run.identity(stored.id).get(SUBMISSION_INPUT, ""), stored.setup.submission
    ours = baseline_of(task) if has_baseline(task) else None
    if ours and (ours.digest, ours.path) == (digest, Path(original)):
        return ours
    copy = run.source_folder(digest) / Path(original).name
    for path in (copy, Path(original)):
        if path.exists() and (found := find_submission(task, path)).digest == digest:
            return found
    raise InputError(f"{original} has changed since it was graded, and the run has no copy")


def stored_build(
    task: SolverTask,
    submission: Submission,
    stored: StoredGrading,
    given: RunOptions,
    executor: Executor,
    hidden_files: Callable[[], Collection[Path]],
) -> BuildJob:
    """In the environment in which it was graded. `given` may say where the image lies now."""
    setup, used = stored.setup, stored.setup.image
    options = RunOptions(
        image=(given.image or used.path) if used and not given.images else None,
        images=given.images if used else None,
        mount=setup.mounts,
        python=setup.solver_python,
        no_sandbox=given.no_sandbox,
    )
    environment = environment_of(task, options, executor, hidden_files)
    if used and environment.image and environment.image.digest != used.digest:
        raise InputError(f"{environment.image.path} is not the image in which it was graded")
    return BuildJob(task, submission, environment.layout)


def stored_conditions(stored: StoredGrading, executor: Executor) -> Conditions:
    setup = stored.setup
    assert setup.cores and setup.memory_mb and setup.limit_s
    return Conditions(
        executor.cores_for(setup.cores),
        executor.memory_for(setup.memory_mb, setup.cores),
        setup.limit_s,
        stored.summary.budget if stored.summary else 1.0,
        setup.seed,
    )
