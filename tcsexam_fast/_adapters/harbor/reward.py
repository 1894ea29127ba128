"""`harbor_reward`: grades what an agent left in /app, and writes Harbor's reward file.

The folder /app is untrusted, and so is whatever lies among the logs beforehand. Work that is
missing or out of place scores 0: were it an error, an agent could escape its zero. Work that Harbor
failed to bring gets no reward.
"""

import os
import re
import shutil
import stat
import tempfile
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path

from tcsexam_fast._base.errors import InputError, JudgeError, require_positive
from tcsexam_fast._base.files import PathLike, read_string
from tcsexam_fast._base.json import write_json
from tcsexam_fast._base.trees import is_readable
from tcsexam_fast._base.verdict import Verdict, best_of, earned
from tcsexam_fast._catalogue.find import bundled_ids, find_task, task_address
from tcsexam_fast._catalogue.task import Task
from tcsexam_fast._catalogue.track import track_of
from tcsexam_fast._exam.artifacts import collected_app
from tcsexam_fast._native import Cancellation
from tcsexam_fast._solver.generate import REFERENCE_FILE
from tcsexam_fast._solver.grade import grade
from tcsexam_fast._solver.instances import find_instances
from tcsexam_fast._solver.official import hidden_anchors
from tcsexam_fast._solver.results import Grading, judge_fault
from tcsexam_fast._solver.scores import training_reward
from tcsexam_fast._solver.upstream import Checkout
from tcsexam_fast._verify.answers.task import SolverTask, find_solver_task
from tcsexam_fast._verify.check import check, check_many
from tcsexam_fast._verify.lean.task import LeanTask, in_checkout, is_lean_folder

from . import layout

_REWARD_FILE = "reward.json"
_RESULT_FILE = "result.json"
_RUN = "run"
_MISSING = "/app is absent or empty"
# Upstream's `tcsexam prepare` gives Harbor a copy of each task, under the id and a random suffix.
_STAGED_NAME = re.compile(r"(?P<id>.+)-[0-9a-f]{16}")


@dataclass(frozen=True, slots=True)
class HarborReward:
    """The outcome of one trial."""

    task: str
    reward: float | None
    """None if the judge failed. There is then no reward file."""
    provisional: bool
    """Something is `undecided`, and counted 0."""
    reason: str = ""
    verdict: Verdict | None = None
    """On a witness or a Lean file."""
    grading: Grading | None = None
    """Of a solver."""
    missing: bool = False
    """/app is absent or empty."""


@dataclass(frozen=True, slots=True)
class Trial:
    task: Task
    instances: Path | None = None
    anchors: Path | None = None
    time_limit: float | None = None
    lean_project: PathLike | None = None
    jobs: int | None = None
    is_exported: bool = False


def harbor_reward(
    task: PathLike,
    app: PathLike,
    *,
    out: PathLike,
    instances: PathLike | None = None,
    upstream: PathLike | None = None,
    lean_project: PathLike | None = None,
    time_limit: float | None = None,
    jobs: int | None = None,
    budget: float = 1.0,
    no_sandbox: bool = False,
    cancel: Cancellation | None = None,
) -> HarborReward:
    """Grade the folder `app` for a Harbor task, exported or upstream's, with the logs in `out`.

    Earlier reward files are deleted first. docs/harbor.md explains each argument.
    """
    logs, app = Path(out), Path(app).absolute()
    _clear(logs)
    require_positive("time_limit", time_limit)
    trial = find_trial(Path(task).resolve(), instances, upstream)
    found, time_limit = trial.task, time_limit or trial.time_limit
    try:
        app = _transferred(app)
    except JudgeError as error:
        return _write(HarborReward(found.id, None, False, str(error)), logs)
    if isinstance(found, SolverTask):
        assert trial.instances is not None
        score = layout.solver_score(find_instances(found, trial.instances, trial.anchors))
        with tempfile.TemporaryDirectory() as nothing:
            is_there = is_readable(stat.S_IFDIR, app)
            grading = grade(
                task_address(found),
                (track_of(found).submission_in(app) or [app])[0] if is_there else nothing,
                instances=trial.instances,
                anchors=trial.anchors,
                time_limit=time_limit,
                jobs=trial.jobs if jobs is None else jobs,
                out=logs / _RUN,
                budget=budget,
                relocate=True,
                no_sandbox=no_sandbox,
                cancel=cancel,
            )
        reward = getattr(grading, score)
        if trial.is_exported and score == "reward" and reward is not None:
            reward = training_reward(found.scoring, grading.records)
        result = _of_grading(grading, reward)
    else:
        name = layout.LEAN_FILE if isinstance(found, LeanTask) else layout.WITNESS_FILE
        if not _holds(app, name):
            verdict = Verdict("invalid", reason=f"/app/{name} is no regular file", reward=0.0)
        elif isinstance(found, LeanTask):
            verdict = check(
                task_address(found),
                app / name,
                lean_project=lean_project or trial.lean_project,
                time_limit=time_limit,
                budget=budget,
                no_sandbox=no_sandbox,
                cancel=cancel,
            )
        else:
            verdicts = check_many(task_address(found), app / name, budget=budget, cancel=cancel)
            verdict = best_of(verdicts)
        result = _of_verdict(found, verdict)
    if result.reward is not None and not (is_readable(stat.S_IFDIR, app) and os.listdir(app)):
        result = replace(result, missing=True, reason=_MISSING)
    return _write(result, logs)


def _transferred(app: Path) -> Path:
    """The agent's folder. Raises JudgeError if Harbor's manifest says that it did not arrive.

    The caller may name a trial's artifacts/ or the app/ in it. The names decide which it is, since
    the agent can put a manifest of its own into /app.
    """
    if app.name == "artifacts":
        return collected_app(app) or app
    if app.name == "app" and app.parent.name == "artifacts":
        collected_app(app.parent)
    return app


def _clear(logs: Path) -> None:
    try:
        logs.mkdir(parents=True, exist_ok=True)
        for path in (logs / name for name in (_REWARD_FILE, "reward.txt", _RESULT_FILE, _RUN)):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)
    except OSError as error:
        raise JudgeError(f"cannot clear the logs in {logs}: {error}") from None


def _write(result: HarborReward, logs: Path) -> HarborReward:
    write_json(logs / _RESULT_FILE, result)
    if result.reward is not None:
        # With a second key in any trial, Harbor renames its mean and gives no pass@k.
        write_json(logs / _REWARD_FILE, {"reward": result.reward})
    return result


def find_trial(folder: Path, instances: PathLike | None, upstream: PathLike | None) -> Trial:
    for tests in (folder, folder / "tests"):
        if settings := layout.read_settings(tests):
            own = tests / layout.OWN_TASKS / settings.task
            task = find_task(own if os.path.isdir(own) else settings.task)
            options = (settings.time_limit, settings.lean_project, settings.jobs)
            return Trial(task, tests / layout.HIDDEN, None, *options, is_exported=True)
    staged = _STAGED_NAME.fullmatch(folder.name)
    if is_lean_folder(folder):
        # A construction's anchors go by the task's id, which a folder gets from its name.
        original = staged and in_checkout(_checkout(folder, upstream).folder, staged["id"])
        return Trial(original or find_task(folder))
    task = find_solver_task(_upstream_solver_id(folder, staged["id"] if staged else folder.name))
    if instances is None or not (hidden := Path(instances, task.id).absolute()).is_dir():
        raise InputError(f"{task.id} needs its hidden set in ROOT/{task.id}, with --instances ROOT")
    try:
        return Trial(task, hidden, hidden_anchors(_checkout(folder, upstream), task, hidden))
    except InputError as mismatch:
        if (hidden / REFERENCE_FILE).exists():
            return Trial(task, hidden)
        raise InputError(
            f"{hidden} is not known to be the hidden set of {task.id}: {mismatch}; "
            f"a set of your own needs a {REFERENCE_FILE}"
        ) from None


def _upstream_solver_id(folder: Path, folder_name: str) -> str:
    """By the name that the task gives itself, since a copy of the folder may have any name."""
    path = folder / "task.toml"
    try:
        name = str(tomllib.loads(read_string(path, "Harbor task"))["task"]["name"])
    except (tomllib.TOMLDecodeError, KeyError, TypeError):
        name = ""
    for candidate in (name.removeprefix("tcsexam/"), folder_name):
        if name and candidate in bundled_ids() and find_task(candidate).track == "solver":
            return candidate
    raise InputError(f"{folder} is neither a task of TCSExam nor one that export-harbor wrote")


def _checkout(folder: Path, upstream: PathLike | None) -> Checkout:
    if upstream is None:
        upstream = next((each for each in folder.parents if (each / "tasks/solver").is_dir()), None)
    if upstream is None:
        raise InputError("the task lies in no checkout of TCSExam, and --upstream names none")
    return Checkout(upstream)


def _holds(app: Path, name: str) -> bool:
    """Whether a regular file lies there, with no link on the way to it."""
    folders = (app / parent for parent in reversed(Path(name).parents))
    is_reached = all(is_readable(stat.S_IFDIR, folder) for folder in folders)
    return is_reached and is_readable(stat.S_IFREG, app / name)


def _of_grading(grading: Grading, reward: float | None) -> HarborReward:
    undecided = (record.reason for record in grading.records if record.status == "undecided")
    reason = judge_fault(grading) or next(undecided, "")
    return HarborReward(grading.task, reward, grading.provisional, reason, grading=grading)


def _of_verdict(task: Task, verdict: Verdict) -> HarborReward:
    reward = None if verdict.status == "judge_failed" else earned(verdict)
    return HarborReward(task.id, reward, verdict.status == "undecided", verdict.reason, verdict)
