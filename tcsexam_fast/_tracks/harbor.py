"""What the tracks share in exporting a task to Harbor, and in scoring a trial."""

import shutil
import stat
from pathlib import Path

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.trees import is_readable
from tcsexam_fast._base.verdict import Verdict, earned
from tcsexam_fast._catalogue.harness import ExportOptions, Trial, TrialScore
from tcsexam_fast._catalogue.task import Task
from tcsexam_fast._catalogue.track import Request, track_of
from tcsexam_fast._native import Cancellation


def refuse_instances(task: Task, options: ExportOptions) -> None:
    of_sets = ("instances", "anchors", "public", "count", "seed", "size")
    if any(getattr(options, name) is not None for name in of_sets):
        raise InputError(f"{task.id} is a {task.track} task, which has no instances")


def refuse_lean_project(task: Task, options: ExportOptions) -> None:
    if options.lean_project is not None:
        raise InputError(f"{task.id} takes no Lean file, and so needs no Lean project")


def copy_as_solution(folder: Path) -> None:
    shutil.copytree(folder / "environment/app", folder / "solution/app", symlinks=True)


def shell(command: str) -> str:
    return f"\n\n```sh\n{command}\n```"


def score_file(trial: Trial, name: str, cancel: Cancellation | None) -> TrialScore:
    """For a submission that is one file, with this path in /app."""
    task = trial.task
    if _holds(trial.app, name):
        verdict = track_of(task).check(task, Request(trial.app / name), trial.checking, cancel)
    else:
        verdict = Verdict("invalid", reason=f"/app/{name} is no regular file", reward=0.0)
    reward = None if verdict.status == "judge_failed" else earned(verdict)
    return TrialScore(reward, verdict.status == "undecided", verdict.reason, {"verdict": verdict})


def _holds(app: Path, name: str) -> bool:
    """Whether a regular file lies there, with no link on the way to it."""
    folders = (app / parent for parent in reversed(Path(name).parents))
    is_reached = all(is_readable(stat.S_IFDIR, folder) for folder in folders)
    return is_reached and is_readable(stat.S_IFREG, app / name)
