"""`calibrate`: a fixed reference, and B and K, from stored runs on a private set."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tcsexam_fast._base import digests
from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.json import write_json
from tcsexam_fast._runs.entries import Record
from tcsexam_fast._runs.store import Run, StoredGrading
from tcsexam_fast._solver.anchors import UNANSWERED
from tcsexam_fast._solver.generating import REFERENCE_FILE
from tcsexam_fast._solver.instances import Member
from tcsexam_fast._solver.scores import scored_value
from tcsexam_fast._solver.stored import stored_evidence
from tcsexam_fast._verify.answers.task import ScoringRules, SolverTask, find_solver_task

from .adoption import adopted, name_of

FIXED_REFERENCE_FILE = "fixed-reference.json"
# As in upstream's references.
_SIGMA_FLOORS = {"sigma_floor_relative": 0.02, "sigma_floor_absolute": 1e-9}
_MIN_VALUES = 2


@dataclass(frozen=True, slots=True)
class Calibration:
    """What `calibrate` wrote."""

    reference_id: str
    reference: Path
    """For `--reference`."""
    anchors: dict[str, Path]
    """For `--anchors`, by task."""
    unscored: dict[str, tuple[str, ...]]
    """By task, the instances that have too few values to be scored."""


@dataclass
class _Outcomes:
    member: Member
    records: list[Record] = field(default_factory=list)


@dataclass
class _TaskOutcomes:
    task: SolverTask
    limit_s: float | None
    instances: dict[str, _Outcomes] = field(default_factory=dict)


def calibrate(runs: Iterable[PathLike], *, out: PathLike, name: str = "calibrated") -> Calibration:
    """Every solver in the runs gives one reference value for each instance that it answered.

    The reference's id is `name` and a hash of the values, so other values have another id.
    """
    tasks = _gather([runs] if isinstance(runs, str | Path) else runs)
    entries = {task_id: _reference_entry(outcomes) for task_id, outcomes in sorted(tasks.items())}
    if empty := [task_id for task_id, entry in entries.items() if not entry["reference_values"]]:
        raise InputError(
            f"no instance of {empty[0]} has {_MIN_VALUES} valid values; add runs of more solvers"
        )
    origin = digests.of_values(entries)
    reference_id = f"{name}-{origin[:12]}"
    reference = Path(out, FIXED_REFERENCE_FILE)
    if reference.exists():
        raise InputError(
            f"{reference} exists, and a fixed reference never changes; name a new folder"
        )

    anchors = {task_id: Path(out, task_id, REFERENCE_FILE) for task_id in entries}
    if taken := [path for path in anchors.values() if path.exists()]:
        raise InputError(f"{taken[0]} exists, and would be lost; name a new folder")
    for task_id, path in anchors.items():
        task, instances = tasks[task_id].task, sorted(tasks[task_id].instances.items())
        write_json(path, {"instances": {key: _anchors(task, each) for key, each in instances}})
    header = {"reference_id": reference_id, "origin_sha256": origin}
    write_json(reference, header | _SIGMA_FLOORS | {"tasks": entries})
    unscored = {key: tuple(entry["unscored_reference_instances"]) for key, entry in entries.items()}
    return Calibration(reference_id, reference, anchors, unscored)


def _gather(runs: Iterable[PathLike]) -> dict[str, _TaskOutcomes]:
    tasks: dict[str, _TaskOutcomes] = {}
    for folder in dict.fromkeys(Path(run).resolve() for run in runs):
        with Run(folder, "read") as run:
            plan, gradings = run.exam_plan(), run.gradings()
            attempts = adopted(run, plan, gradings)[0] if plan else ()
            left_out = {name_of(each) for each in attempts if each.ruling in ("void", "exclude")}
            for stored in gradings:
                if stored.setup.track == "solver" and str(stored.label) not in left_out:
                    _add(tasks, run, stored)
    if not tasks:
        raise InputError("the runs hold no grading of a solver")
    return tasks


def _add(tasks: dict[str, _TaskOutcomes], run: Run, stored: StoredGrading) -> None:
    task_id, setup = stored.label.task, stored.setup
    if task_id not in tasks:
        tasks[task_id] = _TaskOutcomes(find_solver_task(setup.task), setup.limit_s)
    outcomes = tasks[task_id]
    if setup.limit_s != outcomes.limit_s:
        raise InputError(
            f"{run.folder} ran {task_id} with {setup.limit_s} s, "
            f"and an earlier run with {outcomes.limit_s} s"
        )
    for record, evidence in stored_evidence(run, stored):
        known = outcomes.instances.setdefault(record.instance, _Outcomes(evidence.member))
        if known.member.digest != evidence.member.digest:
            raise InputError(
                f"{run.folder} has another instance of {task_id} as {record.instance!r}"
            )
        if evidence.member.anchors.baseline_known and not known.member.anchors.baseline_known:
            known.member = evidence.member
        if record.status not in ("undecided", "judge_failed"):
            known.records.append(record)


def _reference_entry(outcomes: _TaskOutcomes) -> dict[str, Any]:
    rules = outcomes.task.scoring
    values = {}
    for key, instance in sorted(outcomes.instances.items()):
        scored = [scored_value(rules, record) for record in instance.records]
        if rules.solved_at_k:  # Solved means reaching the new K, whatever K the runs had.
            best = _best_known(rules, instance)
            scored = [int(best is not None and each.value == best) for each in instance.records]
        elif rules.kind == "solve":
            scored = [value or 0 for value in scored]
        values[key] = sorted(value for value in scored if value is not None)
    enough = {key: each for key, each in values.items() if len(each) >= _MIN_VALUES}
    return {
        "direction": rules.direction,
        "kind": rules.kind,
        "reference_values": enough,
        "unscored_reference_instances": [key for key in values if key not in enough],
        "instance_digests": {key: outcomes.instances[key].member.digest for key in enough},
    }


def _best_known(rules: ScoringRules, outcomes: _Outcomes) -> int | float | None:
    """The best of the stored K and all valid values. B alone says nothing about the best."""
    anchors = outcomes.member.anchors
    if rules.solved_at_k:
        values = [record.value for record in outcomes.records]
    else:
        values = [scored_value(rules, record) for record in outcomes.records]
        values += [anchors.baseline] if any(value is not None for value in values) else []
    known = [value for value in (anchors.best_known, *values) if value is not None]
    return (min if (rules.solved_at_k or rules.direction) == "min" else max)(known, default=None)


def _anchors(task: SolverTask, outcomes: _Outcomes) -> dict[str, Any]:
    rules, member = task.scoring, outcomes.member
    best = _best_known(rules, outcomes)
    entry: dict[str, Any] = dict(member.params)
    entry |= dict(zip(task.instance.reference_fields, member.files, strict=False))
    # B as a solved flag holds only for the K that it was measured against.
    is_outdated = rules.solved_at_k and best != member.anchors.best_known
    if member.anchors.baseline_known and not is_outdated:
        entry["B"] = member.anchors.baseline
    return entry | {"K": best} | ({UNANSWERED: True} if best is None else {})
