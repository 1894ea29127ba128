"""`grade_many`: grades many solvers on one instance set, sharing the cores and the baseline."""

import os
import shutil
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Unpack

from msgspec.structs import replace

from tcsexam_fast._base import trees
from tcsexam_fast._base.errors import InputError, require_positive
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.options import RunKeywords, RunOptions, with_keywords_of
from tcsexam_fast._base.progress import no_progress, progress_bar
from tcsexam_fast._base.writing import replacing_folder
from tcsexam_fast._cluster import executor_for
from tcsexam_fast._native import Cancellation
from tcsexam_fast._runs.place import Place
from tcsexam_fast._runs.store import Run, UnstoredRun
from tcsexam_fast._verify.answers.task import Difficulty, find_solver_task

from . import precompiled
from .attempt import SolverAttempt
from .build import BuildJob
from .grade import complete_grading
from .plan import PUBLIC_SEED, Plan, generated_set, make_plan
from .results import Grading
from .source import require_language, submission_of
from .submission import Language, Submission

# Larger programs are built again when their turn comes, so that they cannot fill the disk together.
_MAX_KEPT_BYTES = 8 << 20


@with_keywords_of(RunOptions)
def grade_many(
    task: PathLike,
    submissions: Iterable[bytes | PathLike],
    *,
    language: Language | None = None,
    count: int | None = None,
    seed: int | str | None = None,
    size: int | None = None,
    difficulty: Difficulty | None = None,
    is_public: bool = False,
    feedback_instances: int | PathLike | None = None,
    out: PathLike | None = None,
    progress: bool = False,
    cancel: Cancellation | None = None,
    **keywords: Unpack[RunKeywords],
) -> list[Grading]:
    """Grade each submission as `grade` would, and return the gradings in the same order.

    The instances are a folder, or else are generated as `generate` does, from `count`, `seed`,
    `size` and `difficulty`. A folder or a seed is hidden from `feedback` unless `is_public`.
    `feedback_instances`, a count or a folder, adds public instances that give feedback and no
    score. Nothing is stored unless `out` is given. docs/solvers.md explains each argument.
    """
    found, options = find_solver_task(task), RunOptions(**keywords)
    require_language(language)
    if isinstance(feedback_instances, int):
        require_positive("feedback_instances", feedback_instances)
    if isinstance(submissions, str | bytes | os.PathLike):
        raise InputError("submissions must be a list; `grade` takes a single one")
    is_seeded = any(each is not None for each in (count, seed, size, difficulty))
    if options.instances is not None and is_seeded:
        raise InputError("give either instances, or count, seed and size to generate them")
    is_public = is_public or (options.instances is None and seed in (None, PUBLIC_SEED))
    with executor_for(options, cancel) as executor:
        stored_in = None if out is None else Path(out).absolute()
        first = Place((stored_in or executor.scratch) / _run_name(0))
        executor.require_hidden("run", first.folder.parent)
        if is_seeded:
            folder = generated_set(found, executor, count, seed, size, difficulty or "hard")
            options = replace(options, instances=_stored_set(folder, stored_in))
        solvers = [submission_of(found, each, language, executor) for each in submissions]
        plan = make_plan(found, options, executor, first, solvers[:1])
        for solver in solvers:
            plan.require_fair(solver)
        trial = None
        if feedback_instances is not None:
            if isinstance(feedback_instances, int):
                feedback_instances = generated_set(
                    found, executor, feedback_instances, None, size, difficulty or "hard"
                )
            public = replace(
                options, instances=feedback_instances, anchors=None, reference=None, upstream=None
            )
            trial = make_plan(found, public, executor, first, (), plan.instances.files())

        builds = _build_sources(plan, solvers, progress)
        shown: list[Grading] = []
        if trial:
            # They come first, so that no solver has yet seen anything that it could pass on.
            with progress_bar("feedback", len(solvers), progress) as step:
                shown = _grade_each(trial, solvers, builds, None, step, True, [])
        with progress_bar(found.id, len(solvers), progress) as step:
            return _grade_each(plan, solvers, builds, stored_in, step, is_public, shown)


def _build_sources(plan: Plan, solvers: Sequence[Submission], shown: bool) -> list[BuildJob | None]:
    """Build each distinct source once, ahead of all runs. Return the builds that are kept.

    Builds take one core and runs may take several, so mixing the two would leave cores idle.
    """
    sources = {_key(s): s for s in solvers if s.kind in ("c++", "python") and not s.refusal}
    jobs = {key: plan.build_of(s) for key, s in sources.items()}
    precompiled.count_users(
        (each.digest, precompiled.leading_headers_of(each.path))
        for each in sources.values()
        if each.kind == "c++"
    )
    kept = {}

    def build(key: tuple[str, str]) -> None:
        if plan.executor.run(jobs[key]).size_bytes <= _MAX_KEPT_BYTES:
            kept[key] = jobs[key]
        else:
            plan.executor.discard(jobs[key].group)
        step()

    with progress_bar("build", len(jobs), shown) as step:
        plan.executor.each(build, jobs, plan.executor.num_cores)
    return [kept.get(_key(solver)) for solver in solvers]


def _key(solver: Submission) -> tuple[str, str]:
    return f"{solver.kind} {solver.is_baseline}", solver.digest


def _grade_each(
    plan: Plan,
    solvers: Sequence[Submission],
    builds: Sequence[BuildJob | None],
    out: Path | None,
    step: Callable[[], None],
    is_public: bool,
    trials: Sequence[Grading],
) -> list[Grading]:
    gradings: dict[int, Grading] = {}

    def grade_one(position: int) -> None:
        attempt = SolverAttempt(plan, solvers[position], builds[position])
        trial = trials[position].records if trials else ()
        with UnstoredRun() if out is None else Run(out / _run_name(position), "create") as run:
            gradings[position] = complete_grading(attempt, run, no_progress, is_public, trial)
        step()

    # One more than can run, so that a core never waits for the steps between two jobs.
    executor = plan.executor
    executor.each(grade_one, range(len(solvers)), (executor.jobs or executor.num_cores) + 1)
    return [gradings[position] for position in range(len(solvers))]


def _run_name(position: int) -> str:
    return f"{position:04}"


def _stored_set(folder: Path, out: Path | None) -> Path:
    """Stored runs need their instances to be checked again."""
    if out is None:
        return folder
    stored = out / "instances"
    try:
        if not stored.exists():
            with replacing_folder(stored) as draft:
                shutil.copytree(folder, draft)
    except OSError as error:
        raise InputError(f"cannot store runs in {out}: {error}") from None
    if (
        len({trees.digest_of_files(each, trees.trusted_files(each)) for each in (folder, stored)})
        > 1
    ):
        raise InputError(f"{stored} holds other instances; name a new folder")
    return stored
