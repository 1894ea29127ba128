"""What must hold of a stored run beyond the types of its fields, and its readers rely on.

Each function says what is wrong, or returns None.
"""

import os
from typing import get_args

from .entries import ExamPlan, Label, Record, Setup, Summary, TrackName

# Sums and percentages of such numbers stay finite.
_LARGEST = 1e300
_MAX_NAME_BYTES = 255


def of_plan(plan: ExamPlan) -> str | None:
    if not plan.tasks or any(track not in get_args(TrackName) for track, _ in plan.tasks):
        return "the suite has no tasks, or an unknown track"
    if any(count < 1 for count in plan.attempts_per_task.values()):
        return "a model planned no attempt"
    tasks = {task for _, task in plan.tasks}
    if any(
        each.task not in tasks or each.model not in plan.attempts_per_task for each, _ in plan.lost
    ):
        return "a lost trial is no part of the plan"
    return None


def of_place(label: Label, track: str, plan: ExamPlan | None, position: int) -> str | None:
    if plan is None:
        is_right = track == "solver" and not label.model and bool(label.attempt) == (position > 0)
    else:
        is_right = (track, label.task) in plan.tasks and label.model in plan.attempts_per_task
    return None if is_right else f"it holds {label}, which is no part of its plan"


def of_grading(label: Label, setup: Setup, summary: Summary | None, num_records: int) -> str | None:
    if setup.track == "solver":
        limits = (setup.limit_s, setup.memory_mb)
        if None in (setup.direction, setup.kind, *limits) or not are_within(0, _LARGEST, *limits):
            return f"the rules or limits of {label} are missing or out of range"
        if summary and num_records != setup.num_instances:
            return f"{label} is finished, and has {num_records} of {setup.num_instances} records"
    elif summary and not num_records:
        return f"{label} is finished, and has no record"
    if summary and not (
        are_within(0, _LARGEST, summary.score)
        and are_within(0, 2, summary.baseline_score, summary.relative_score)
    ):
        return f"a score of {label} is out of range"
    return None


def of_record(record: Record, key: object) -> str | None:
    if record.instance != key:
        return f"the record of {record.instance!r} is stored as {key!r}"
    if not (0 <= (record.baseline_score or 0) <= 2 and record.wall_s >= 0 <= record.peak_mb):
        return f"the score or a measurement of {key!r} is out of range"
    return None


def of_name(name: str) -> str | None:
    """For one that becomes part of a path within the run, which may come from anywhere."""
    is_plain = name.isprintable() and "/" not in name and name not in (".", "..")
    if is_plain and len(os.fsencode(name)) <= _MAX_NAME_BYTES:
        return None
    return f"{name[:100]!r} is no plain file name"


def are_within(low: float, high: float, *numbers: float | None) -> bool:
    return all(number is None or low <= number <= high for number in numbers)
