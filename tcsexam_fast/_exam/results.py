"""An exam's result. It follows from the stored run alone."""

import io
from dataclasses import dataclass
from pathlib import Path

from tcsexam_fast._base.json import indented
from tcsexam_fast._catalogue.suites import find_suite
from tcsexam_fast._runs.entries import ExamPlan, Flag
from tcsexam_fast._runs.export import export_records, write_export
from tcsexam_fast._runs.store import Run, StoredGrading
from tcsexam_fast._solver.upstream import PUBLISHED_SUITES

from .index import VALID, Attempt, ModelScore, model_scores
from .score import COLUMNS
from .table import write_table

_REPLACED = "a task of the user's own stands in for upstream's"


@dataclass(frozen=True, slots=True)
class Exam:
    """The Index of each model, with what it rests on."""

    suite: str
    models: tuple[ModelScore, ...]
    attempts: tuple[Attempt, ...]
    unofficial: dict[str, tuple[str, ...]]
    """Each departure from the official protocol, with the tasks that it concerns."""
    flags: dict[str, tuple[Flag, ...]]
    """By MODEL/TASK/ATTEMPT."""
    warnings: dict[str, tuple[str, ...]]
    """By MODEL/TASK/ATTEMPT. The reason for each `judge_failed` is here too."""
    run: Path


def read_exam(run: Run, plan: ExamPlan) -> Exam:
    gradings = run.gradings()
    attempts = tuple(map(attempt_of, gradings))
    unofficial: dict[str, dict[str, None]] = {}
    if plan.suite not in PUBLISHED_SUITES:
        unofficial[f"the suite {plan.suite} is not one of upstream's"] = {}
    elif set(plan.tasks) != {(task.track, task.id) for task in find_suite(plan.suite).tasks}:
        unofficial[f"the suite has other tasks than upstream's {plan.suite}"] = {}
    flags, warnings = {}, {}
    for stored in gradings:
        if stored.summary is None:
            continue
        is_replaced = plan.suite in PUBLISHED_SUITES and stored.setup.task != stored.label.task
        for reason in (*stored.summary.unofficial, *([_REPLACED] if is_replaced else [])):
            unofficial.setdefault(reason, {})[stored.label.task] = None
        if stored.summary.flags:
            flags[str(stored.label)] = stored.summary.flags
        faults = _faults(run, stored) if stored.summary.score is None else ()
        if faults or stored.summary.warnings:
            warnings[str(stored.label)] = faults + stored.summary.warnings
    return Exam(
        suite=plan.suite,
        models=model_scores(attempts, plan.tasks, plan.attempts_per_task),
        attempts=attempts,
        unofficial={reason: tuple(tasks) for reason, tasks in unofficial.items()},
        flags=flags,
        warnings=warnings,
        run=run.folder,
    )


def attempt_of(stored: StoredGrading) -> Attempt:
    label, summary = stored.label, stored.summary
    score = summary.score if summary else None
    status = "not_finished" if summary is None else "judge_failed" if score is None else VALID
    provisional = summary is not None and summary.provisional
    return Attempt(
        label.model, stored.setup.track, label.task, label.attempt, status, score, provisional
    )


def export_exam(run: Run, plan: ExamPlan) -> None:
    """The attempt table and the cohort, as `score` takes them, and each solver's records."""
    rows: list[list[object]] = [[*COLUMNS, "score_type", "solver_protocol"]]
    for stored in run.gradings():
        attempt = attempt_of(stored)
        is_solver = attempt.track == "solver"
        rows.append(
            [
                attempt.model,
                attempt.track,
                attempt.task,
                attempt.attempt,
                "selected_provisional" if attempt.provisional else "selected",
                attempt.status,
                attempt.score,
                stored.summary and stored.summary.score_type,
                plan.solver_protocol if is_solver else "",
            ]
        )
        if is_solver:
            export_records(run, stored)
    table = io.StringIO()
    write_table(table, rows)
    write_export(run, "attempts.csv", [table.getvalue()])
    cohort = {
        "suite": plan.suite,
        "solver_protocol": plan.solver_protocol,
        "solver_reference_id": plan.solver_reference_id,
        "models": {model: {"attempts_per_task": n} for model, n in plan.attempts_per_task.items()},
    }
    write_export(run, "cohort.json", [indented(cohort)])


def _faults(run: Run, stored: StoredGrading) -> tuple[str, ...]:
    failed = (record for record in run.records(stored.id) if record.status == "judge_failed")
    return tuple(dict.fromkeys(f"judge_failed: {record.reason}" for record in failed))
