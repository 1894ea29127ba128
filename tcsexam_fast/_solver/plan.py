"""Settles everything about a grading that can be refused, before any solver is built."""

import os
import re
import threading
from dataclasses import dataclass, field
from pathlib import Path

from tcsexam_fast._base import digests, places, trees
from tcsexam_fast._base.errors import InputError, require_positive
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._catalogue.find import task_address
from tcsexam_fast._host.machine import Machine
from tcsexam_fast._runs.entries import Setup, path_text
from tcsexam_fast._runs.store import DATABASE
from tcsexam_fast._verify.answers.graders import find_loader
from tcsexam_fast._verify.answers.task import SolverTask

from .fixed_reference import FixedReference, read_fixed_reference
from .generate import generate
from .instances import InstanceSet, find_instances
from .prebuilt import Prebuilt
from .source import write_source
from .submission import BASELINE, Language, Submission, baseline_of, find_submission

PUBLIC_SEED = "public"
_SPECIAL = re.compile(r"""[\s!"#$%&'()*:;<>?\[\\\]`{|}]""")  # To a shell or to make.


@dataclass(frozen=True, slots=True)
class Plan:
    """A task, an instance set and limits. Many submissions can be graded by one plan."""

    task: SolverTask
    task_digest: str
    instances: InstanceSet
    is_generated: bool
    reference: FixedReference | None
    limit_s: float
    memory_mb: int
    workers: int
    budget: float
    warnings: tuple[str, ...]
    unofficial: tuple[str, ...]
    secrets: tuple[tuple[str, PathLike], ...]
    """The places that no solver may read, each with its role."""
    baseline_turn: threading.Lock = field(default_factory=threading.Lock)
    """Held while finding B, so that submissions graded side by side share one baseline run."""
    baselines: dict[str, Verdict] = field(default_factory=dict)
    """The baseline's verdicts so far, by key. They include those that no cache keeps."""
    prebuilt: Prebuilt = field(default_factory=Prebuilt)

    def identity(self, submission: Submission, machine: Machine) -> dict[str, str]:
        """What must be unchanged for a stored run to be carried on, named as messages name it."""
        members = (
            (m.key, m.digest, m.params, m.anchors.baseline, m.anchors.best_known)
            for m in self.instances.members
        )
        host = (machine.cores_for(self.task.run.cores), self.memory_mb, machine.protection.mode)
        return {
            "the task": self.task_digest,
            "the submission": submission.digest,
            "the instance set": digests.of_each(members),
            "the time limit": digests.of_values(self.limit_s),
            "the cores, memory or sandbox": digests.of_values(host),
        }

    def setup(self, submission: Submission, machine: Machine) -> Setup:
        return Setup(
            track=self.task.track,
            task=task_address(self.task),
            submission=path_text(submission.path),
            protection=machine.protection,
            machine=machine.description(),
            instances=None if self.is_generated else path_text(self.instances.folder),
            num_instances=len(self.instances.members),
            direction=self.task.scoring.direction,
            kind=self.task.scoring.kind,
            limit_s=self.limit_s,
            cores=machine.cores_for(self.task.run.cores),
            memory_mb=self.memory_mb,
        )


def make_plan(
    task: SolverTask,
    machine: Machine,
    *,
    instances: PathLike | None,
    anchors: PathLike | None,
    reference: PathLike | None,
    time_limit: float | None,
    budget: float,
    out: Path,
) -> Plan:
    limit_s = task.limit_in_force_s(time_limit)
    require_positive("budget", budget)
    find_loader(task)
    folder = public_set(task, machine) if instances is None else instances
    instance_set = find_instances(task, folder, anchors)
    if not all(member.anchors.baseline_known for member in instance_set.members):
        baseline_of(task)
    secrets = _secrets(instance_set, reference, out, machine)
    for role, path in secrets:
        machine.require_hidden(role, path)

    memory_mb = machine.memory_for(task.run.memory_mb, task.run.cores)
    most_workers = machine.most_at_once(task.run.cores, memory_mb)
    workers = min(machine.jobs or most_workers, most_workers, len(instance_set.members))
    warnings = list(instance_set.warnings)
    if machine.jobs and machine.jobs > most_workers:
        warnings.append(
            f"{most_workers} job(s) ran instead of {machine.jobs}: each needs its own cores"
        )
    if not task.time.pool and workers * memory_mb > machine.memory_mb:
        warnings.append(f"{workers} solvers at {memory_mb} MB each would not fit into this host")
    return Plan(
        task=task,
        task_digest=trees.trusted_digest(task.folder, is_by_product),
        instances=instance_set,
        is_generated=instances is None,
        reference=None if reference is None else _fixed_reference(task, reference, instance_set),
        limit_s=limit_s,
        memory_mb=memory_mb,
        workers=workers,
        budget=budget,
        warnings=tuple(warnings),
        unofficial=_departures(task, machine, limit_s, memory_mb, instances is None),
        secrets=secrets,
    )


def admit(
    plan: Plan,
    submission: bytes | PathLike,
    machine: Machine,
    relocate: bool,
    language: Language | None = None,
) -> Submission:
    """The submission, unless this plan and host cannot grade it fairly. Bytes are its source."""
    if isinstance(submission, bytes | bytearray | memoryview):
        submission = write_source(bytes(submission), language, machine.new_folder("source"))
    elif not isinstance(submission, str | os.PathLike):
        raise InputError(f"a submission is bytes or a path, not {type(submission).__name__}")
    elif isinstance(submission, str) and "\n" in submission and not os.path.exists(submission):
        raise InputError("a str is always a path; pass source code as bytes, with `.encode()`")
    if os.path.isdir(submission) and submission != BASELINE:
        if machine.protection.mode == "landlock" and not relocate:
            raise InputError(
                "this host has no namespaces, so the folder cannot lie at /app or write to /tmp, "
                "and might fail through no fault of its own; pass --relocate to build it elsewhere"
            )
        if machine.protection.mode != "namespaces" and _SPECIAL.search(str(machine.scratch)):
            raise InputError(
                f"the folder would be built under {str(machine.scratch.parent)!r}, which cannot "
                "stand for /app in a script; set TMPDIR to a path without spaces or punctuation"
            )
        for role, path in plan.secrets:
            if Path(path).resolve().is_relative_to(Path(submission).resolve()):
                raise InputError(
                    f"a solver could read the {role} at {path}, inside the submission; "
                    "move them elsewhere"
                )
    return find_submission(plan.task, submission)


def public_set(task: SolverTask, machine: Machine) -> Path:
    """The instances that stand in when none are given. They are the same everywhere."""
    return generated_set(task, machine, None, None, None)


def generated_set(
    task: SolverTask, machine: Machine, count: int | None, seed: int | str | None, size: int | None
) -> Path:
    """Instances in a scratch folder. What is None is as in the public set."""
    folder = machine.new_folder("instances")
    if count is None:
        count = task.generator.count if task.generator else 1
    seed = PUBLIC_SEED if seed is None else seed
    generate(task_address(task), count=count, seed=seed, size=size, out=folder)
    return folder


def is_by_product(path: Path) -> bool:
    """What appears in a task's folder through using it, and is no change to the task."""
    return path.name.startswith((".", "__pycache__")) or os.path.isfile(path / DATABASE)


def _secrets(
    instances: InstanceSet, reference: PathLike | None, out: Path, machine: Machine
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
        ("scratch files", machine.scratch),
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
    task: SolverTask, machine: Machine, limit_s: float, memory_mb: int, is_generated: bool
) -> tuple[str, ...]:
    rules = task.run
    reasons = []
    if is_generated:
        reasons.append("the instances are generated from a public seed")
    if limit_s != task.time.limit_s:
        reasons.append(f"the time limit is {limit_s:g} s, not {task.time.limit_s:g} s")
    reasons += machine.departures(rules.cores)
    if memory_mb < rules.memory_mb:
        reasons.append(f"a solver has {memory_mb} MB of memory, not {rules.memory_mb} MB")
    return tuple(reasons)
