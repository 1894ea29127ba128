"""`harbor_reward`: grades what an agent left in /app, and writes Harbor's reward file.

The folder /app is untrusted, and so is whatever lies among the logs beforehand. Work that is
missing or out of place scores 0: were it an error, an agent could escape its zero. Work that Harbor
failed to bring gets no reward.
"""

import os
import shutil
import stat
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path

from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.files import PathLike, read_string
from tcsexam_fast._base.json import write_json
from tcsexam_fast._base.options import CheckOptions, RunOptions
from tcsexam_fast._base.trees import is_readable
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._catalogue.find import bundled_ids, find_task
from tcsexam_fast._catalogue.harness import HIDDEN_FOLDER, Trial
from tcsexam_fast._catalogue.task import Task
from tcsexam_fast._catalogue.track import track_of
from tcsexam_fast._exam.artifacts import collected_app
from tcsexam_fast._exam.trials import STAGED_NAME
from tcsexam_fast._native import Cancellation
from tcsexam_fast._solver.generating import REFERENCE_FILE
from tcsexam_fast._solver.official import hidden_anchors
from tcsexam_fast._solver.results import Grading
from tcsexam_fast._solver.upstream import Checkout
from tcsexam_fast._verify.answers.task import find_solver_task
from tcsexam_fast._verify.lean.task import in_checkout, is_lean_folder

from . import layout

_REWARD_FILE = "reward.json"
_RESULT_FILE = "result.json"
_RUN = "run"
_MISSING = "/app is absent or empty"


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
class Setup:
    """What a Harbor task says about its grading."""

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

    Earlier reward files are deleted first. docs/harnesses.md explains each argument.
    """
    logs, app = Path(out), Path(app).absolute()
    _clear(logs)
    setup = find_setup(Path(task).resolve(), instances, upstream)
    found, time_limit = setup.task, time_limit or setup.time_limit
    running = RunOptions(
        instances=setup.instances,
        anchors=setup.anchors,
        time_limit=time_limit,
        jobs=setup.jobs if jobs is None else jobs,
        budget=budget,
        relocate=True,
        no_sandbox=no_sandbox,
    )
    checking = CheckOptions(
        lean_project=lean_project or setup.lean_project,
        time_limit=time_limit,
        budget=budget,
        no_sandbox=no_sandbox,
    )
    try:
        app = _transferred(app)
    except JudgeError as error:
        return _write(HarborReward(found.id, None, False, str(error)), logs)
    trial = Trial(found, app, logs / _RUN, running, checking, setup.is_exported)
    score = track_of(found).harbor().score(trial, cancel)
    result = HarborReward(found.id, score.reward, score.provisional, score.reason, **score.details)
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


def find_setup(folder: Path, instances: PathLike | None, upstream: PathLike | None) -> Setup:
    for tests in (folder, folder / "tests"):
        if settings := layout.read_settings(tests):
            own = tests / layout.OWN_TASKS / settings.task
            task = find_task(own if os.path.isdir(own) else settings.task)
            options = (settings.time_limit, settings.lean_project, settings.jobs)
            return Setup(task, tests / HIDDEN_FOLDER, None, *options, is_exported=True)
    staged = STAGED_NAME.fullmatch(folder.name)
    if is_lean_folder(folder):
        # A construction's anchors go by the task's id, which a folder gets from its name.
        original = staged and in_checkout(_checkout(folder, upstream).folder, staged["id"])
        return Setup(original or find_task(folder))
    task = find_solver_task(_upstream_solver_id(folder, staged["id"] if staged else folder.name))
    if instances is None or not (hidden := Path(instances, task.id).absolute()).is_dir():
        raise InputError(f"{task.id} needs its hidden set in ROOT/{task.id}, with --instances ROOT")
    try:
        return Setup(task, hidden, hidden_anchors(_checkout(folder, upstream), task, hidden))
    except InputError as mismatch:
        if (hidden / REFERENCE_FILE).exists():
            return Setup(task, hidden)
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
