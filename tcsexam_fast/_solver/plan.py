"""Settles everything about a grading that can be refused, before any solver is built."""

import os
import platform
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .. import __version__, _digests, _host
from .._errors import InputError, require_positive
from .._files import PathLike
from .._graders import find_loader
from .._machine import Machine
from .fixed_reference import FixedReference, read_fixed_reference
from .generate import generate
from .instances import InstanceSet, find_instances
from .submission import Submission, baseline_of, find_submission
from .task import SolverTask

_PUBLIC_SEED = "public"
_SOLVERS_SHARE_OF_MEMORY = 0.9


@dataclass(frozen=True, slots=True)
class Plan:
    task: SolverTask
    task_digest: str
    submission: Submission
    instances: InstanceSet
    is_generated: bool
    reference: FixedReference | None
    limit_s: float
    memory_mb: int
    workers: int
    budget: float
    warnings: tuple[str, ...]
    unofficial: tuple[str, ...]

    def identity(self) -> dict[str, str]:
        """What must be unchanged for a stored run to be carried on, named as messages name it."""
        members = [
            _digests.of_values(m.key, m.digest, m.params, m.anchors.baseline, m.anchors.best_known)
            for m in self.instances.members
        ]
        return {
            "the task": self.task_digest,
            "the submission": self.submission.digest,
            "the instance set": _digests.of_values(members),
            "the time limit": _digests.of_values(self.limit_s),
        }

    def setup(self, machine: Machine) -> dict[str, Any]:
        """The circumstances, for the stored run."""
        anchors = self.instances.anchors_file
        return {
            "track": self.task.track,
            "version": __version__,
            "python": platform.python_version(),
            "started": time.strftime("%Y-%m-%dT%H:%M:%S%z"),
            "machine": _host.description(),
            "protection": machine.protection,
            "task_folder": _text(self.task.folder),
            "submission": _text(self.submission.path),
            "instances": None if self.is_generated else _text(self.instances.folder),
            "anchors": None if self.is_generated or not anchors else _text(anchors.absolute()),
            "num_instances": len(self.instances.members),
            "limit_s": self.limit_s,
            "cores": min(self.task.run.cores, len(machine.cores)),
            "memory_mb": self.memory_mb,
            "budget": self.budget,
        }


def make_plan(
    task: SolverTask,
    submission: PathLike,
    machine: Machine,
    *,
    instances: PathLike | None,
    anchors: PathLike | None,
    reference: PathLike | None,
    time_limit: float | None,
    jobs: int | None,
    budget: float,
    relocate: bool,
    out: Path,
) -> Plan:
    for name, value in (("time_limit", time_limit), ("jobs", jobs), ("budget", budget)):
        require_positive(name, value)
    find_loader(task)
    found = find_submission(task, submission)
    _require_app_path(found, machine, relocate)
    instance_set = find_instances(task, instances or public_set(task, machine), anchors)
    if not all(member.anchors.baseline_known for member in instance_set.members):
        baseline_of(task)
    _require_hidden(found, instance_set, reference, out, machine)

    limit_s = float(time_limit or task.time.limit_s)
    memory_mb = min(task.run.memory_mb, int(_host.memory_mb() * _SOLVERS_SHARE_OF_MEMORY))
    most_workers = max(1, len(machine.cores) // task.run.cores)
    workers = min(jobs or most_workers, most_workers, len(instance_set.members))
    warnings = list(instance_set.warnings)
    if jobs and jobs > most_workers:
        warnings.append(f"{most_workers} job(s) ran instead of {jobs}: each needs its own cores")
    if not task.time.pool and workers * memory_mb > _host.memory_mb():
        warnings.append(f"{workers} solvers at {memory_mb} MB each would not fit into this host")
    return Plan(
        task,
        _digests.of_tree(task.folder),
        found,
        instance_set,
        instances is None,
        None if reference is None else _fixed_reference(task, reference, instance_set),
        limit_s,
        memory_mb,
        workers,
        budget,
        tuple(warnings),
        _departures(task, machine, limit_s, memory_mb, instances is None),
    )


def public_set(task: SolverTask, machine: Machine) -> Path:
    """The instances that stand in when none are given. They are the same everywhere."""
    folder = machine.new_folder("instances")
    count = task.generator.count if task.generator else 1
    generate(task.folder, count=count, seed=_PUBLIC_SEED, out=folder)
    return folder


def _require_app_path(submission: Submission, machine: Machine, relocate: bool) -> None:
    is_allowed = relocate or submission.is_baseline or machine.protection.mode != "landlock"
    if submission.kind == "folder" and not is_allowed:
        raise InputError(
            "this host has no namespaces, so the folder cannot lie at /app or write to /tmp, and "
            "might fail through no fault of its own; pass --relocate to build it elsewhere"
        )


def _require_hidden(
    submission: Submission,
    instances: InstanceSet,
    reference: PathLike | None,
    out: Path,
    machine: Machine,
) -> None:
    paths = (os.path.join(instances.folder, file) for m in instances.members for file in m.files)
    linked = {os.path.realpath(path) for path in paths if os.path.islink(path)}
    secrets: list[tuple[str, PathLike | None]] = [
        ("instances", instances.folder),
        *(("instances", path) for path in linked),
        ("anchors", instances.anchors_file),
        ("fixed reference", reference),
        ("run", out),
        ("cache", _host.cache_folder()),
        ("scratch files", machine.scratch),
    ]
    tree = submission.path.resolve()
    for role, path in secrets:
        if path is None:
            continue
        machine.require_hidden(role, path)
        if submission.kind == "folder" and Path(path).resolve().is_relative_to(tree):
            raise InputError(
                f"a solver could read the {role} at {path}, inside the submission; "
                "move them elsewhere"
            )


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
    if len(machine.cores) < rules.cores:
        reasons.append(f"a solver has {len(machine.cores)} core(s), not {rules.cores}")
    if memory_mb < rules.memory_mb:
        reasons.append(f"a solver has {memory_mb} MB of memory, not {rules.memory_mb} MB")
    if machine.protection.mode == "none":
        reasons.append("there is no sandbox")
    return tuple(reasons)


def _text(path: Path) -> str:
    return bytes(path).decode(errors="backslashreplace")
