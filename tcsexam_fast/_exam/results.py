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

from .adoption import TRIAL_FAILED, adopted, flags_of, name_of, trials_of
from .disagreements import Disagreement, disagreements
from .index import Attempt, ModelScore, model_scores
from .score import COLUMNS
from .table import write_table

REPLACED = "a task of the user's own stands in for upstream's"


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
    attempts_per_task: dict[str, int]
    """For each model."""
    disagreements: dict[str, tuple[Disagreement, ...]]
    """With the trials' own verifiers, by MODEL/TASK/ATTEMPT."""


def read_exam(run: Run, plan: ExamPlan) -> Exam:
    gradings = run.gradings()
    attempts, planned = adopted(run, plan, gradings)
    left_out = {name_of(each) for each in attempts if not each.is_adopted}
    unofficial: dict[str, dict[str, None]] = {}
    if plan.suite not in PUBLISHED_SUITES:
        unofficial[f"the suite {plan.suite} is not one of upstream's"] = {}
    elif set(plan.tasks) != {(task.track, task.id) for task in find_suite(plan.suite).tasks}:
        unofficial[f"the suite has other tasks than upstream's {plan.suite}"] = {}
    trials, differing = trials_of(run), {}
    warnings: dict[str, tuple[str, ...]] = {
        str(label): (f"{TRIAL_FAILED}: {cause}",) for label, cause in plan.lost
    }
    for stored in gradings:
        if stored.summary is None:
            continue
        name, reasons = str(stored.label), list(stored.summary.unofficial)
        if plan.suite in PUBLISHED_SUITES and stored.setup.task != stored.label.task:
            reasons.append(REPLACED)
        texts = [*(_faults(run, stored) if stored.summary.score is None else ())]
        texts += stored.summary.warnings
        if trial := trials.get(name):
            reasons += trial.departures
            texts += [f"the trial ended with {trial.error}"] if trial.error else []
            differing[name] = tuple(disagreements(stored, run.records(stored.id), trial))
        for reason in reasons if name not in left_out else ():
            unofficial.setdefault(reason, {})[stored.label.task] = None
        if texts:
            warnings[name] = tuple(texts)
    return Exam(
        suite=plan.suite,
        models=model_scores(attempts, plan.tasks, planned),
        attempts=attempts,
        unofficial={reason: tuple(tasks) for reason, tasks in unofficial.items()},
        flags=flags_of(run, gradings),
        warnings=warnings,
        run=run.folder,
        attempts_per_task=planned,
        disagreements={name: each for name, each in differing.items() if each},
    )


def export_exam(run: Run, plan: ExamPlan) -> None:
    """The attempt table and the cohort, as `score` takes them, and each solver's records."""
    rows: list[list[object]] = [[*COLUMNS, "score_type", "solver_protocol"]]
    gradings = {str(stored.label): stored for stored in run.gradings()}
    attempts, planned = adopted(run, plan, list(gradings.values()))
    for attempt in attempts:
        stored, is_solver = gradings.get(name_of(attempt)), attempt.track == "solver"
        score_type = stored and stored.summary and stored.summary.score_type
        if attempt.ruling == "void":  # Zero is zero on every scale.
            score_type = "fixed_reference_relative" if is_solver else "original_task_score"
        adoption = "selected_provisional" if attempt.provisional else "selected"
        rows.append(
            [
                attempt.model,
                attempt.track,
                attempt.task,
                attempt.attempt,
                adoption if attempt.is_adopted else "excluded",
                attempt.status,
                attempt.score,
                score_type,
                plan.solver_protocol if is_solver else "",
            ]
        )
        if is_solver and stored:
            export_records(run, stored, is_voided=attempt.ruling == "void")
    table = io.StringIO()
    write_table(table, rows)
    write_export(run, "attempts.csv", [table.getvalue()])
    cohort = {
        "suite": plan.suite,
        "solver_protocol": plan.solver_protocol,
        "solver_reference_id": plan.solver_reference_id,
        "models": {model: {"attempts_per_task": n} for model, n in planned.items()},
    }
    write_export(run, "cohort.json", [indented(cohort)])


def _faults(run: Run, stored: StoredGrading) -> tuple[str, ...]:
    failed = (record for record in run.records(stored.id) if record.status == "judge_failed")
    return tuple(dict.fromkeys(f"judge_failed: {record.reason}" for record in failed))
