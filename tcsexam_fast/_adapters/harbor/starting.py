"""What the agent finds in /app: the baseline, as a submission, or the Lean file to complete."""

import shutil
from pathlib import Path

from tcsexam_fast._solver.build import COMPILER_FLAGS
from tcsexam_fast._solver.submission import FILE_OF_KIND, PROGRAM, baseline_of, copy_into
from tcsexam_fast._verify.answers.task import SolverTask
from tcsexam_fast._verify.constructions.task import BASELINE_FILE, ConstructionTask
from tcsexam_fast._verify.lean.task import LeanTask

from . import layout

_RECIPES = {
    "c++": f"g++ {' '.join(COMPILER_FLAGS)} -o {PROGRAM} {FILE_OF_KIND['c++']}",
    "python": (
        f"{{ echo '#!/usr/bin/env python3'; cat {FILE_OF_KIND['python']}; }} > {PROGRAM}"
        f" && chmod +x {PROGRAM}"
    ),
    "executable": f"chmod +x {PROGRAM}",
}


def write_solver(task: SolverTask, app: Path) -> None:
    """With a build file, so that it stays a submission when the agent adds files of its own."""
    baseline = baseline_of(task)
    copy_into(baseline, app)
    if recipe := _RECIPES.get(baseline.kind):
        if task.build.method == "build.sh":
            (app / "build.sh").write_text(f"#!/bin/bash\n{recipe}\n")
        elif task.build.method == "make":
            (app / "Makefile").write_text(f".PHONY: all\nall:\n\t{recipe}\n")


def write_witness(task: ConstructionTask, app: Path) -> bool:
    """Returns whether the task has a baseline."""
    baseline = task.folder / BASELINE_FILE
    if baseline.exists():
        shutil.copyfile(baseline, app / layout.WITNESS_FILE)
    return baseline.exists()


def write_lean(task: LeanTask, app: Path) -> None:
    path = app / layout.LEAN_FILE
    path.parent.mkdir()
    path.write_text(task.reference(), encoding="utf-8")
