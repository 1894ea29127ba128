"""`grade_many`: grades many solvers on one instance set, sharing the cores and the baseline."""

import functools
import os
import shutil
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from msgspec.structs import replace

from tcsexam_fast._base import trees
from tcsexam_fast._base.errors import InputError, require_positive
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.options import RunOptions, SeriesKeywords, with_keywords_of
from tcsexam_fast._base.progress import Progress, no_progress, progress_bar
from tcsexam_fast._base.writing import replacing_folder
from tcsexam_fast._cluster import executor_for
from tcsexam_fast._host.executor import Executor
from tcsexam_fast._native import Cancellation
from tcsexam_fast._runs.place import Place
from tcsexam_fast._runs.store import Run, UnstoredRun
from tcsexam_fast._verify.answers.task import Difficulty, SolverTask, find_solver_task

from . import precompiled
from .attempt import SolverAttempt
from .build import BuildJob
from .grade import attempts_of, begin_grading, complete_grading
from .instances import Member
from .languages import CPP
from .plan import PUBLIC_SEED, Plan, generated_set, make_plan
from .results import Grading
from .series import Series, series_of
from .source import require_language, submission_of
from .submission import Submission

# Larger programs are built again when their turn comes, so that they cannot fill the disk together.
_MAX_KEPT_BYTES = 8 << 20


@dataclass(frozen=True, slots=True)
class Sets:
    """The arguments of `grade_many` that say which instances to generate, and which are public."""

    count: int | None = None
    seed: int | str | None = None
    size: int | None = None
    difficulty: Difficulty | None = None
    is_public: bool = False
    feedback_instances: int | PathLike | None = None

    def __post_init__(self) -> None:
        if isinstance(self.feedback_instances, int):
            require_positive("feedback_instances", self.feedback_instances)

    @property
    def is_seeded(self) -> bool:
        return any(each is not None for each in (self.count, self.seed, self.size, self.difficulty))


@with_keywords_of(RunOptions)
def grade_many(
    task: PathLike,
    submissions: Iterable[bytes | PathLike],
    *,
    language: str | None = None,
    count: int | None = None,
    seed: int | str | None = None,
    size: int | None = None,
    difficulty: Difficulty | None = None,
    is_public: bool = False,
    feedback_instances: int | PathLike | None = None,
    repeats: int = 1,
    out: PathLike | None = None,
    progress: bool = False,
    cancel: Cancellation | None = None,
    **keywords: Unpack[SeriesKeywords],
) -> list[Grading]:
    """Grade each submission as `grade` would, and return the gradings in the same order.

    The instances are a folder, or else are generated as `generate` does, from `count`, `seed`,
    `size` and `difficulty`. A folder or a seed is hidden from `feedback` unless `is_public`.
    `feedback_instances`, a count or a folder, adds public instances that give feedback and no
    score. Nothing is stored unless `out` is given. docs/solvers.md explains each argument.
    """
    found = find_solver_task(task)
    options, series = series_of(found, keywords, repeats)
    if isinstance(submissions, str | bytes | os.PathLike):
        raise InputError("submissions must be a list; `grade` takes a single one")
    require_language(language)
    sets = Sets(count, seed, size, difficulty, is_public, feedback_instances)
    shown = functools.partial(progress_bar, shown=progress)
    with executor_for(options, cancel) as executor:
        solvers = [submission_of(found, each, language, executor) for each in submissions]
        return Batch(executor, found, solvers, options, series, sets, out, shown).grade()


class Batch:
    """Many solvers on one set. Making it refuses whatever can be refused before a build."""

    def __init__(
        self,
        executor: Executor,
        task: SolverTask,
        solvers: Sequence[Submission],
        options: RunOptions,
        series: Series,
        sets: Sets,
        out: PathLike | None,
        progress: Progress,
        also_hidden: Collection[Path] = (),
    ) -> None:
        if options.instances is not None and sets.is_seeded:
            raise InputError("give either instances, or count, seed and size to generate them")
        self._solvers, self._series, self._progress = solvers, series, progress
        self._is_public = sets.is_public or (
            options.instances is None and sets.seed in (None, PUBLIC_SEED)
        )
        self._out = None if out is None else Path(out).absolute()
        first = Place((self._out or executor.scratch) / _run_name(0))
        executor.require_hidden("run", first.folder.parent)
        size, difficulty = sets.size, sets.difficulty or "hard"
        if sets.is_seeded:
            folder = generated_set(task, executor, sets.count, sets.seed, size, difficulty)
            options = replace(options, instances=_stored_set(folder, self._out))
        self.plan = make_plan(task, options, executor, first, solvers[:1], also_hidden)
        for solver in solvers:
            self.plan.require_fair(solver)
        self._trial = None
        if (public := sets.feedback_instances) is not None:
            if isinstance(public, int):
                public = generated_set(task, executor, public, None, size, difficulty)
            options = replace(
                options, instances=public, anchors=None, reference=None, upstream=None
            )
            hidden = [*self.plan.instances.files(), *also_hidden]
            self._trial = make_plan(task, options, executor, first, (), hidden)

    def grade(self) -> list[Grading]:
        builds = _build_sources(self.plan, self._solvers, self._progress)
        trials: list[Grading] = []
        if self._trial:
            # They come first, so that no solver has yet seen anything that it could pass on.
            once = Series(self._series.limits_s[:1])
            trials = self._grade_each("feedback", self._trial, once, builds, None, True, [])
        plan, series, out = self.plan, self._series, self._out
        return self._grade_each(plan.task.id, plan, series, builds, out, self._is_public, trials)

    @contextmanager
    def interleaved(self) -> Iterator[list[Run]]:
        """Their finished runs. They take turns, so that a drift of the host hits all alike."""
        plan = self.plan
        with ExitStack() as held:
            runs = [held.enter_context(_run_at(self._out, at)) for at in range(len(self._solvers))]
            series = [attempts_of(plan, solver, self._series) for solver in self._solvers]
            for attempts, run in zip(series, runs, strict=True):
                begin_grading(attempts, run)
            for turn, label in enumerate(series[0] if series else ()):
                _take_turns([attempts[label] for attempts in series], turn, self._progress)
            for attempts, run in zip(series, runs, strict=True):
                complete_grading(attempts, run, no_progress, self._is_public)
            yield runs

    def _grade_each(
        self,
        title: str,
        plan: Plan,
        series: Series,
        builds: Sequence[BuildJob | None],
        out: Path | None,
        is_public: bool,
        trials: Sequence[Grading],
    ) -> list[Grading]:
        solvers, executor = self._solvers, plan.executor
        gradings: dict[int, Grading] = {}

        def grade_one(at: int) -> None:
            build = builds[at] or plan.build_of(solvers[at])
            attempts = attempts_of(plan, solvers[at], series, build)
            trial = trials[at].records if trials else ()
            with _run_at(out, at) as run:
                begin_grading(attempts, run)
                gradings[at] = complete_grading(attempts, run, no_progress, is_public, trial)
            if not builds[at]:
                executor.discard(build.group)
            step()

        with self._progress(title, len(solvers)) as step:
            # One more than can run, so that a core never waits for the steps between two jobs.
            executor.each(grade_one, range(len(solvers)), (executor.jobs or executor.num_cores) + 1)
        return [gradings[at] for at in range(len(solvers))]


def _take_turns(attempts: Sequence[SolverAttempt], turn: int, progress: Progress) -> None:
    """Who goes first rotates from one instance to the next."""
    plan = attempts[0].plan
    left = [{member.key: member for member in each.start(progress)} for each in attempts]
    order = []
    for first, key in enumerate((member.key for member in plan.instances.members), turn):
        rotated = ((first + step) % len(attempts) for step in range(len(attempts)))
        order += [(attempts[at], left[at][key]) for at in rotated if key in left[at]]

    def grade_one(job: tuple[SolverAttempt, Member]) -> None:
        job[0].grade_one(job[1])
        step()

    fitting = plan.executor.max_parallel(plan.conditions.cores, plan.conditions.memory_mb)
    at_once = 1 if plan.task.time.pool else min(plan.executor.jobs or fitting, fitting)
    with progress(plan.task.id, len(order)) as step:
        plan.executor.each(grade_one, order, at_once)


def _run_at(out: Path | None, position: int) -> Run:
    return UnstoredRun() if out is None else Run(out / _run_name(position), "create")


def _build_sources(
    plan: Plan, solvers: Sequence[Submission], progress: Progress
) -> list[BuildJob | None]:
    """Build each distinct source once, ahead of all runs. Return the builds that are kept.

    Builds take one core and runs may take several, so mixing the two would leave cores idle.
    """
    sources = {_key(s): s for s in solvers if s.language and not s.refusal}
    jobs = {key: plan.build_of(s) for key, s in sources.items()}
    precompiled.count_users(
        (each.digest, precompiled.leading_headers_of(each.path))
        for each in sources.values()
        if each.is_in(CPP)
    )
    kept = {}

    def build(key: tuple[str, str]) -> None:
        if plan.executor.run(jobs[key]).size_bytes <= _MAX_KEPT_BYTES:
            kept[key] = jobs[key]
        else:
            plan.executor.discard(jobs[key].group)
        step()

    with progress("build", len(jobs)) as step:
        plan.executor.each(build, jobs, plan.executor.num_cores)
    return [kept.get(_key(solver)) for solver in solvers]


def _key(solver: Submission) -> tuple[str, str]:
    return f"{solver.language} {solver.is_baseline}", solver.digest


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
