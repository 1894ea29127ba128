"""A solver task as a task of Harbor. The agent starts with the baseline, as a submission."""

import stat
import tempfile
from pathlib import Path
from typing import Literal

from tcsexam_fast._base.progress import no_progress
from tcsexam_fast._base.trees import is_readable
from tcsexam_fast._catalogue.harness import HIDDEN_FOLDER, Brief, ExportOptions, Trial, TrialScore
from tcsexam_fast._catalogue.track import track_of
from tcsexam_fast._cluster import executor_for
from tcsexam_fast._native import Cancellation
from tcsexam_fast._runs.place import Place
from tcsexam_fast._solver.grade import grade_on
from tcsexam_fast._solver.instances import InstanceSet, find_instances
from tcsexam_fast._solver.languages import PROGRAM, PYTHON
from tcsexam_fast._solver.results import judge_fault
from tcsexam_fast._solver.scores import training_reward
from tcsexam_fast._solver.submission import Submission, baseline_of, copy_into
from tcsexam_fast._tracks.harbor import copy_as_solution, refuse_lean_project, shell
from tcsexam_fast._verify.answers.invocation import deadlines
from tcsexam_fast._verify.answers.task import SolverTask, find_solver_task

from . import harbor_sets

SolverScore = Literal["reward", "baseline_score"]

_MIN_CPUS = 4
_JUDGES_MEMORY_MB = 4096
# Checking is bounded by work and not by time, so this only stops a verifier that hangs.
_ANSWER_S = 1800
_SCORES: dict[SolverScore, str] = {
    "reward": (
        "The reward is the mean share of the gap from the baseline to the best known result that "
        "you close: 0 for matching the baseline, and 1 for matching the best known. A failure, or "
        "a result worse than the baseline, counts 0."
    ),
    "baseline_score": (
        "The reward is the mean, over the instances, of a score from 0 to 2: 0 for a failure, 1 "
        "for matching the baseline, and more or less by the relative difference from it."
    ),
}


def export(task: SolverTask, folder: Path, options: ExportOptions) -> Brief:
    refuse_lean_project(task, options)
    limit_s = task.limit_in_force_s(options.time_limit)
    write_baseline(task, folder / "environment/app")
    copy_as_solution(folder)
    hidden = harbor_sets.write_hidden(task, folder / "tests" / HIDDEN_FOLDER, options)
    num_hidden = len(hidden.members)
    num_public = harbor_sets.write_public(task, folder / "environment/public", hidden, options)
    runs_s = sum(deadlines(task, limit_s * each.scale)[1] + _ANSWER_S for each in task.time.passes)
    return Brief(
        task.statement(options.time_limit),
        _paragraphs(task, num_public, num_hidden, _score_name(hidden), options.time_limit),
        verifier_s=2 * (task.build.limit_s + num_hidden * runs_s),  # The baseline may run too.
        memory_mb=task.run.memory_mb + _JUDGES_MEMORY_MB,
        cpus=max(_MIN_CPUS, task.run.cores),
        dockerfile_lines=["COPY public /public"],
        jobs=1,  # The container has the memory for no more.
    )


def score(trial: Trial, cancel: Cancellation | None) -> TrialScore:
    task, app, options = find_solver_task(trial.task), trial.app, trial.running
    assert options.instances is not None
    name = _score_name(find_instances(task, options.instances, options.anchors))
    with tempfile.TemporaryDirectory() as nothing, executor_for(options, cancel) as executor:
        is_there = is_readable(stat.S_IFDIR, app)
        solver = (track_of(task).submission_in(app) or [app])[0] if is_there else nothing
        place = Place.of(trial.run, task.id)
        grading = grade_on(executor, task, solver, options, place, no_progress)
    reward = getattr(grading, name)
    if trial.is_exported and name == "reward" and reward is not None:
        reward = training_reward(task.scoring, grading.records)
    undecided = (record.reason for record in grading.records if record.status == "undecided")
    reason = judge_fault(grading) or next(undecided, "")
    return TrialScore(reward, grading.provisional, reason, {"grading": grading})


def write_baseline(task: SolverTask, app: Path) -> None:
    """With a build file, so that it stays a submission when the agent adds files of its own."""
    baseline = baseline_of(task)
    copy_into(baseline, app)
    if baseline.kind != "folder":
        recipe = _recipe(baseline)
        if task.build.method == "build.sh":
            (app / "build.sh").write_text(f"#!/bin/bash\n{recipe}\n")
        elif task.build.method == "make":
            (app / "Makefile").write_text(f".PHONY: all\nall:\n\t{recipe}\n")


def _recipe(baseline: Submission) -> str:
    executable = f"chmod +x {PROGRAM}"
    if baseline.is_in(PYTHON):
        return f"{{ echo '#!/usr/bin/env python3'; cat {PROGRAM}.py; }} > {PROGRAM} && {executable}"
    return " ".join(baseline.language.build) if baseline.language else executable


def _score_name(instances: InstanceSet) -> SolverScore:
    """Upstream's score, for a set that comes with B and K. The submission has no say in this."""
    anchors = (member.anchors for member in instances.members)
    is_anchored = any(each.baseline_known and each.best_known is not None for each in anchors)
    return "reward" if is_anchored else "baseline_score"


def _paragraphs(
    task: SolverTask,
    num_public: int,
    num_hidden: int,
    score: SolverScore,
    time_limit: float | None,
) -> list[str]:
    paragraphs = [
        "Leave your solver in `/app`, which starts with the baseline. The folder is built as "
        "described above; if it holds nothing but one C++ or Python file, that file is the solver.",
        f"It is graded once, on {num_hidden} hidden instance(s). {_SCORES[score]}",
        f"`/public` has {num_public} public instance(s).",
    ]
    if task.is_bundled:
        limit = f" --time-limit {time_limit:g}" if time_limit else ""
        command = f"tcsexam-fast grade {task.id} /app --instances /public --relocate{limit}"
        paragraphs[-1] += (
            " This tries the folder on them. It also takes one file in place of `/app`, "
            "and any `--time-limit`."
        )
        paragraphs[-1] += shell(command)
    return paragraphs
