"""A Lean task as a task of Harbor. The agent starts with the file to complete."""

import os
import shlex
import shutil
from pathlib import Path

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._catalogue.harness import Brief, ExportOptions, Trial, TrialScore
from tcsexam_fast._native import Cancellation
from tcsexam_fast._tracks.harbor import (
    refuse_instances,
    score_file,
    shell,
)
from tcsexam_fast._verify.lean.checking import load_problem
from tcsexam_fast._verify.lean.limits import max_seconds
from tcsexam_fast._verify.lean.task import LeanTask
from tcsexam_fast._verify.lean.toolchain import library_imports

_LEAN_FILE = "Task/Basic.lean"
_DOCKERFILE_LINES = (
    "# The package comes with solutions to its Lean tasks.",
    "RUN find / -xdev -type d -path '*tasks/*/solution' -prune -exec rm -r {} +",
)


def export(task: LeanTask, folder: Path, options: ExportOptions) -> Brief:
    refuse_instances(task, options)
    lean_project = options.lean_project
    load_problem(task)  # Better to learn of a broken task now than after twelve hours.
    if lean_project is None and (imports := library_imports(task.reference())):
        raise InputError(
            f"{task.id} imports {imports[0]}; give an --image that holds a built Lake project "
            "with it, and its path there as --lean-project"
        )
    if lean_project is not None and not os.path.isabs(lean_project):
        raise InputError(f"the Lean project is an absolute path in the image, not {lean_project!r}")
    start = folder / "environment/app" / _LEAN_FILE
    start.parent.mkdir()
    start.write_text(task.reference(), encoding="utf-8")
    if (solution := task.folder / "solution" / "Basic.lean").exists():
        copy = folder / "solution/app" / _LEAN_FILE
        copy.parent.mkdir(parents=True)
        shutil.copyfile(solution, copy)
    return Brief(
        task.statement(),
        _paragraphs(task, lean_project),
        max_seconds(options.time_limit),
        has_network=task.track != "theorem",
        image="tcsexam-fast-lean",
        dockerfile_lines=_DOCKERFILE_LINES,
    )


def score(trial: Trial, cancel: Cancellation | None) -> TrialScore:
    return score_file(trial, _LEAN_FILE, cancel)


def _paragraphs(task: LeanTask, lean_project: str | None) -> list[str]:
    path = f"/app/{_LEAN_FILE}"
    command = f"lean {path}"
    if lean_project:
        command = f"cd {shlex.quote(lean_project)} && lake env {command}"
    text = f"Complete `{path}`. No other file counts. To compile it:{shell(command)}"
    if not task.is_bundled:
        return [text]
    return [text, f"To judge it:{shell(f'tcsexam-fast check {task.id} {path}')}"]
