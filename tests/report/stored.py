"""Writes runs with chosen scores and records straight into the store."""

import dataclasses

from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._host.sandbox import Protection
from tcsexam_fast._runs.entries import ExamPlan, Label, Record, Setup, Summary
from tcsexam_fast._runs.store import Run

TRACKS = ("theorem", "solver", "construction", "open")
UNFINISHED = object()


def record(instance, score=1.0, status="ok", **fields):
    """A run of a minimizing solver that has this score against a baseline of 1000."""
    value = round(1000 * (2 - score)) if status == "ok" else None
    usual = {"value": value, "baseline": 1000, "limit_s": 10.0, "wall_s": 1.0, "peak_mb": 50.0}
    return Record(instance, status, baseline_score=score, **(usual | fields))


def add_grading(run, label, track, score, records=(), *, identity=(), setup=(), **summary):
    fields = {"track": track, "task": label.task, "submission": "/models/solver.py"}
    if track == "solver":
        fields |= {"direction": "min", "kind": "objective", "num_instances": len(records)}
        fields |= {"limit_s": 10.0, "cores": 1, "memory_mb": 1000}
    else:
        records = records or [Record("answer.txt", "ok")]
    stored = run.begin(
        label, dict(identity), Setup(protection=Protection("none"), **(fields | dict(setup)))
    )
    for each in records:
        run.add_record(stored.id, each, Verdict(each.status))
    if score is not UNFINISHED:
        usual = Summary(score=score, score_type="original_task_score", budget=1.0)
        run.finish(stored.id, dataclasses.replace(usual, **summary))


def write_exam(folder, suite, scores, **options):
    """`scores` maps a model to its tasks, each named TRACK or TRACK-N, and their attempts."""
    tasks = {task: task.partition("-")[0] for each in scores.values() for task in each}
    planned = {model: max(map(len, each.values()), default=1) for model, each in scores.items()}
    listed = tuple((track, task) for task, track in tasks.items())
    with Run(folder, "create") as run:
        run.set_exam_plan(ExamPlan(suite, listed, planned, "offline", "none"))
        for model, by_task in scores.items():
            for task, attempts in by_task.items():
                for number, score in enumerate(attempts, start=1):
                    label = Label(task, model, str(number))
                    add_grading(run, label, tasks[task], score, **options)
    return folder


def write_indexes(folder, suite, indexes, **options):
    """An exam in which each model has the given Index."""
    scores = {model: {track: [index / 100] for track in TRACKS} for model, index in indexes.items()}
    return write_exam(folder, suite, scores, **options)


def write_grade(folder, records, task="toy", **options):
    mean = sum(each.baseline_score for each in records) / len(records)
    with Run(folder, "create") as run:
        add_grading(run, Label(task), "solver", mean / 2, records, baseline_score=mean, **options)
    return folder
