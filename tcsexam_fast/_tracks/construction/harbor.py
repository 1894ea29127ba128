"""A construction as a task of Harbor. The agent starts with the baseline's witness."""

import shutil
from pathlib import Path

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._catalogue.harness import Brief, ExportOptions, Trial, TrialScore
from tcsexam_fast._native import Cancellation
from tcsexam_fast._tracks.harbor import (
    copy_as_solution,
    refuse_instances,
    refuse_lean_project,
    score_file,
    shell,
)
from tcsexam_fast._verify.constructions.task import BASELINE_FILE, ConstructionTask

_WITNESS_FILE = "witness.txt"
# Checking is bounded by work and not by time, so this only stops a verifier that hangs.
_VERIFIER_S = 18000


def export(task: ConstructionTask, folder: Path, options: ExportOptions) -> Brief:
    refuse_instances(task, options)
    refuse_lean_project(task, options)
    if options.time_limit is not None:
        raise InputError(f"{task.id} takes a witness, which has no time limit")
    if task.scoring is None:
        raise InputError(f"{task.id} defines no reward; export a task that does")
    path, start = f"/app/{_WITNESS_FILE}", ""
    if (baseline := task.folder / BASELINE_FILE).exists():
        shutil.copyfile(baseline, folder / "environment/app" / _WITNESS_FILE)
        copy_as_solution(folder)
        start = ", which starts with the baseline"
    text = f"Leave your witness in `{path}`{start}. Of several in that file, the best counts."
    if task.is_bundled:
        text += f" To check it:{shell(f'tcsexam-fast check {task.id} {path}')}"
    return Brief(task.statement(), [text], _VERIFIER_S, has_network=True)


def score(trial: Trial, cancel: Cancellation | None) -> TrialScore:
    return score_file(trial, _WITNESS_FILE, cancel)
