"""Settles everything about a grading that can be refused, before any solver is built."""

import os
import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from tcsexam_fast._base import digests, places
from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.options import RunOptions
from tcsexam_fast._catalogue.find import task_address
from tcsexam_fast._host.executor import Executor
from tcsexam_fast._runs.entries import Setup, path_text
from tcsexam_fast._runs.place import Place
from tcsexam_fast._runs.store import (
    ENVIRONMENT_INPUT,
    SUBMISSION_INPUT,
    TASK_INPUT,
    Run,
    StoredGrading,
)
from tcsexam_fast._verify.answers.graders import find_loader
from tcsexam_fast._verify.answers.task import Difficulty, SolverTask

from .baselines import Baselines
from .build import BuildJob
from .environment import Environment, environment_of
from .fixed_reference import FixedReference, read_fixed_reference
from .generating import write_set
from .instances import InstanceSet, find_instances
from .official import with_upstreams_data
from .runner import Conditions
from .submission import Submission, baseline_of
from .tools import solvers_view, with_toolchain

PUBLIC_SEED = "public"
_SPECIAL = re.compile(r"""[\s!"#$%&'()*:;<>?\[\\\]`{|}]""")  # To a shell or to make.


@dataclass(frozen=True, slots=True)
class Plan:
    """A task, an instance set and limits. Many submissions can be graded by one plan."""

    task: SolverTask
    options: RunOptions
    executor: Executor
    conditions: Conditions
    instances: InstanceSet
    environment: Environment
    baselines: Baselines
    reference: FixedReference | None
    warnings: tuple[str, ...]
    doubts: tuple[str, ...]
    """Departures from the official conditions that lie in the data."""
    secrets: tuple[tuple[str, PathLike], ...]
    """The places that no solver may read, each with its role."""

    @property
    def is_generated(self) -> bool:
        return self.options.instances is None

    @property
    def unofficial(self) -> tuple[str, ...]:
        return (*_departures(self.task, self.options, self.executor, self.conditions), *self.doubts)

    def at(self, limit_s: float, seed: int) -> "Plan":
        """B stays that of this plan's limit, so that the scores at several limits compare."""
        return replace(self, conditions=replace(self.conditions, limit_s=limit_s, seed=seed))

    def identity(self, submission: Submission) -> dict[str, str]:
        """What must be unchanged for a stored run to be resumed, named as messages name it."""
        members = (
            (m.key, m.digest, m.params, m.anchors.baseline, m.anchors.best_known)
            for m in self.instances.members
        )
        host = (self.conditions.cores, self.conditions.memory_mb, self.executor.protection.mode)
        environment = self.environment.identity()
        return ({ENVIRONMENT_INPUT: environment} if environment else {}) | {
            TASK_INPUT: self.baselines.task_digest,
            SUBMISSION_INPUT: submission.digest,
            "the instance set": digests.of_each(members),
            "the time limit": digests.of_values(self.conditions.limit_s),
            "the cores, memory or sandbox": digests.of_values(host),
        }

    def setup(self, submission: Submission) -> Setup:
        return Setup(
            track=self.task.track,
            task=task_address(self.task),
            submission=path_text(submission.path),
            protection=self.executor.protection,
            machine=self.executor.description(),
            instances=None if self.is_generated else path_text(self.instances.folder),
            num_instances=len(self.instances.members),
            direction=self.task.scoring.direction,
            kind=self.task.scoring.kind,
            limit_s=self.conditions.limit_s,
            cores=self.conditions.cores,
            memory_mb=self.conditions.memory_mb,
            image=self.environment.image,
            mounts=self.environment.mounts,
            solver_python=self.environment.python,
            seed=self.conditions.seed,
        )

    def build_of(self, submission: Submission) -> BuildJob:
        return BuildJob(self.task, submission, self.environment.layout, self.options.build_limit)

    def require_fair(self, submission: Submission) -> None:
        """Refuse a submission that this plan and host cannot grade fairly."""
        layout = with_toolchain(self.task, self.environment.layout, submission.language)
        if layout.toolchain and self.executor.protection.mode != "none":
            for role, path in self.secrets:
                solvers_view(self.task, layout).require_hidden(role, path)
        if submission.kind != "folder" or submission.is_baseline:
            return
        mode, scratch = self.executor.protection.mode, self.executor.scratch
        if mode == "landlock" and not self.options.relocate:
            raise InputError(
                "this host has no namespaces, so the folder cannot lie at /app, and might fail "
                "through no fault of its own; pass --relocate to build it elsewhere"
            )
        if mode != "namespaces" and _SPECIAL.search(str(scratch)):
            raise InputError(
                f"the folder would be built under {str(scratch.parent)!r}, which cannot "
                "stand for /app in a script; set TMPDIR to a path without spaces or punctuation"
            )
        for role, path in self.secrets:
            if Path(path).resolve().is_relative_to(submission.path.resolve()):
                raise InputError(
                    f"a solver could read the {role} at {path}, inside the submission; "
                    "move them elsewhere"
                )


def make_plan(
    task: SolverTask,
    options: RunOptions,
    executor: Executor,
    place: Place,
    submissions: Collection[Submission] = (),
    also_hidden: Collection[Path] = (),
) -> Plan:
    """If a run in `place` has begun to grade the submissions on generated instances, those stay.

    `also_hidden` are files that an image must not show either, such as those of another set.
    """
    find_loader(task)
    options, reasons = with_upstreams_data(task, options)
    folder = options.instances
    if folder is None:
        folder = _earlier_public_set(task, executor, place, submissions)
    instances = find_instances(task, folder, options.anchors)
    if not all(member.anchors.baseline_known for member in instances.members):
        baseline_of(task)
    secrets = _secrets(instances, options.reference, place.folder, executor)
    environment = environment_of(
        task, options, executor, lambda: [*instances.files(), *also_hidden]
    )
    for role, path in secrets:
        if executor.protection.mode != "none":
            solvers_view(task, environment.layout).require_hidden(role, path)

    conditions = Conditions.of(task, options, executor)
    fitting = executor.max_parallel(conditions.cores, conditions.memory_mb)
    warnings = list(instances.warnings)
    if options.jobs and options.jobs > fitting:
        warnings.append(
            f"{fitting} job(s) ran instead of {options.jobs}: each needs its own cores and memory"
        )
    reference = options.reference
    return Plan(
        task=task,
        options=options,
        executor=executor,
        conditions=conditions,
        instances=instances,
        environment=environment,
        baselines=Baselines(task, conditions, instances, executor, environment),
        reference=None if reference is None else _fixed_reference(task, reference, instances),
        warnings=tuple(warnings),
        doubts=tuple(reasons),
        secrets=secrets,
    )


def generated_set(
    task: SolverTask,
    executor: Executor,
    count: int | None = None,
    seed: int | str | None = None,
    size: int | None = None,
    difficulty: Difficulty = "hard",
) -> Path:
    """Instances in a scratch folder. By default the public set, which is the same everywhere."""
    folder = executor.new_folder("instances")
    if count is None:
        count = task.generator.count if task.generator else 1
    seed = PUBLIC_SEED if seed is None else seed
    write_set(task, folder, count, seed, size, difficulty)
    return folder


def public_set_of(task: SolverTask, run: Run, stored: StoredGrading, executor: Executor) -> Path:
    """The generated instances of a stored grading. Format 1 kept none, so they are made again."""
    if (kept := run.instances_folder(task.id)).is_dir():
        return kept
    difficulty: Difficulty = "easy" if stored.setup.run_format == 1 else "hard"
    return generated_set(task, executor, difficulty=difficulty)


def _earlier_public_set(
    task: SolverTask, executor: Executor, place: Place, submissions: Collection[Submission]
) -> Path:
    """The generator of a bundled task may have changed with the release since a run began."""
    ours = {submission.digest for submission in submissions}
    for run in place.earlier_runs() if task.is_bundled else ():
        for stored in run.gradings():
            is_alike = stored.label.task == task.id and stored.setup.instances is None
            if is_alike and run.identity(stored.id).get(SUBMISSION_INPUT) in ours:
                return public_set_of(task, run, stored, executor)
    return generated_set(task, executor)


def _secrets(
    instances: InstanceSet, reference: PathLike | None, out: Path, executor: Executor
) -> tuple[tuple[str, PathLike], ...]:
    paths = (os.path.join(instances.folder, file) for m in instances.members for file in m.files)
    linked = {os.path.dirname(os.path.realpath(path)) for path in paths if os.path.islink(path)}
    hidden: list[tuple[str, PathLike | None]] = [
        ("instances", instances.folder),
        *(("instances", folder) for folder in linked),
        ("anchors", instances.anchors_file),
        ("fixed reference", reference),
        ("run", out),
        ("cache", places.cache_folder()),
        ("scratch files", executor.scratch),
    ]
    return tuple((role, path) for role, path in hidden if path is not None)


def _fixed_reference(task: SolverTask, path: PathLike, instances: InstanceSet) -> FixedReference:
    reference = read_fixed_reference(path, task.id)
    rules = task.scoring
    if (reference.direction, reference.kind) != (rules.direction, rules.kind):
        raise InputError(
            f"{path}: {task.id} must have direction {rules.direction}, kind {rules.kind}"
        )
    keys = {member.key for member in instances.members}
    if missing := [key for key in reference.spreads if key not in keys]:
        raise InputError(
            f"{path} scores {len(missing)} instance(s) that the set lacks, such as {missing[0]!r}"
        )
    for member in instances.members:
        if reference.digests.get(member.key, member.digest) != member.digest:
            raise InputError(f"{path} was calibrated on another instance of the key {member.key!r}")
    return reference


def _departures(
    task: SolverTask, options: RunOptions, executor: Executor, conditions: Conditions
) -> tuple[str, ...]:
    reasons = []
    if options.instances is None:
        reasons.append("the instances are generated from a public seed")
    if conditions.limit_s != task.time.limit_s:
        reasons.append(f"the time limit is {conditions.limit_s:g} s, not {task.time.limit_s:g} s")
    reasons += executor.departures(task.run.cores)
    if (memory_mb := conditions.memory_mb) < task.run.memory_mb:
        reasons.append(f"a solver has {memory_mb} MB of memory, not {task.run.memory_mb} MB")
    if options.build_limit not in (None, task.build.limit_s):
        reasons.append(
            f"the build limit is {options.build_limit:g} s, not {task.build.limit_s:g} s"
        )
    return tuple(reasons)
