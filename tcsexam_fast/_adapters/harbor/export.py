"""`export_harbor`: writes a task as a folder that Harbor can run.

The agent's image is built from environment/ and the verifier's from tests/. Whatever is hidden goes
into the second only, and a seed goes into neither.
"""

import os
import re
import shutil
import tempfile
from pathlib import Path

import msgspec

from tcsexam_fast._base.errors import InputError, require_positive
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._catalogue.find import find_task
from tcsexam_fast._catalogue.task import Task, is_by_product
from tcsexam_fast._verify.answers.invocation import deadlines
from tcsexam_fast._verify.answers.task import SolverTask
from tcsexam_fast._verify.constructions.task import ConstructionTask
from tcsexam_fast._verify.lean.checking import load_problem
from tcsexam_fast._verify.lean.limits import most_seconds
from tcsexam_fast._verify.lean.task import LeanTask
from tcsexam_fast._verify.lean.toolchain import library_imports

from . import layout, sets, starting, texts

_IMAGE = "tcsexam-fast"
_LEAN_IMAGE = "tcsexam-fast-lean"
_MEMORY_MB = 16384
_JUDGES_MEMORY_MB = 4096
# Checking is bounded by work and not by time, so these only stop a verifier that hangs.
_ANSWER_S = 1800
_WITNESS_S = 18000


def export_harbor(
    task: PathLike,
    *,
    out: PathLike,
    instances: PathLike | None = None,
    anchors: PathLike | None = None,
    public: PathLike | None = None,
    count: int | None = None,
    seed: int | str | None = None,
    size: int | None = None,
    time_limit: float | None = None,
    lean_project: str | None = None,
    image: str | None = None,
) -> Path:
    """Write a Harbor task into a new or empty folder, and return that.

    docs/harbor.md explains each argument.
    """
    found, target = find_task(task), Path(out).resolve()
    require_positive("time_limit", time_limit)
    is_solver, is_lean = isinstance(found, SolverTask), isinstance(found, LeanTask)
    if not is_solver and any(
        each is not None for each in (instances, anchors, public, count, seed, size)
    ):
        raise InputError(f"{found.id} is a {found.track} task, which has no instances")
    if not is_lean and lean_project is not None:
        raise InputError(f"{found.id} takes no Lean file, and so needs no Lean project")
    if not (is_solver or is_lean) and time_limit is not None:
        raise InputError(f"{found.id} takes a witness, which has no time limit")
    if image is not None and not re.fullmatch(r"\w[\w.:/@-]*", image, re.ASCII):
        raise InputError(f"{image!r} is not the name of an image")
    if target.is_relative_to(found.folder):
        raise InputError(f"{target} lies inside the task's own folder; name another")

    try:
        if target.exists() and any(target.iterdir()):
            raise InputError(f"the folder {target} is not empty; name a new one")
        # A failure leaves no half of a task behind.
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            for name in ("environment/app", "tests"):
                (folder / name).mkdir(parents=True)
            if isinstance(found, SolverTask):
                brief = _solver(
                    found, folder, instances, anchors, public, count, seed, size, time_limit
                )
            elif isinstance(found, LeanTask):
                brief = _lean(found, folder, lean_project, time_limit)
            else:
                assert isinstance(found, ConstructionTask)
                brief = _construction(found, folder)
            # One solver at a time, since the container has the memory for no more.
            settings = layout.Settings(found.id, time_limit, lean_project, 1 if is_solver else None)
            _complete(found, folder, brief, settings, image or (_LEAN_IMAGE if is_lean else _IMAGE))
            target.mkdir(parents=True, exist_ok=True)
            # Harbor knows a task by its task.toml, so that comes last.
            for path in sorted(folder.iterdir(), key=lambda path: path.name == "task.toml"):
                shutil.move(path, target)
    except OSError as error:
        raise InputError(f"cannot export to {target}: {error}") from None
    return target


def _solver(
    task: SolverTask,
    folder: Path,
    instances: PathLike | None,
    anchors: PathLike | None,
    public: PathLike | None,
    count: int | None,
    seed: int | str | None,
    size: int | None,
    time_limit: float | None,
) -> texts.Brief:
    limit_s = task.limit_in_force_s(time_limit)
    starting.write_solver(task, folder / "environment/app")
    _copy_as_solution(folder)
    hidden = sets.write_hidden(
        task,
        folder / "tests" / layout.HIDDEN,
        instances=instances,
        anchors=anchors,
        count=count,
        seed=seed,
        size=size,
    )
    num_hidden = len(hidden.members)
    num_public = sets.write_public(task, folder / "environment/public", hidden, public, size)
    score = layout.solver_score(hidden)
    runs_s = sum(deadlines(task, limit_s * each.scale)[1] + _ANSWER_S for each in task.time.passes)
    cpus = max(texts.CPUS, task.run.cores)
    return texts.Brief(
        task.statement(time_limit),
        texts.solver_paragraphs(task, num_public, num_hidden, score, time_limit),
        memory_mb=task.run.memory_mb + _JUDGES_MEMORY_MB,
        verifier_s=2 * (task.build.limit_s + num_hidden * runs_s),  # The baseline may run too.
        cpus=cpus,
    )


def _construction(task: ConstructionTask, folder: Path) -> texts.Brief:
    if task.scoring is None:
        raise InputError(f"{task.id} defines no reward; export a task that does")
    has_baseline = starting.write_witness(task, folder / "environment/app")
    if has_baseline:
        _copy_as_solution(folder)
    paragraphs = texts.witness_paragraphs(task, has_baseline)
    return texts.Brief(task.statement(), paragraphs, _MEMORY_MB, _WITNESS_S)


def _lean(
    task: LeanTask, folder: Path, lean_project: str | None, time_limit: float | None
) -> texts.Brief:
    load_problem(task)  # Better to learn of a broken task now than after twelve hours.
    if lean_project is None and (imports := library_imports(task.reference())):
        raise InputError(
            f"{task.id} imports {imports[0]}; give an --image that holds a built Lake project "
            "with it, and its path there as --lean-project"
        )
    if lean_project is not None and not os.path.isabs(lean_project):
        raise InputError(f"the Lean project is an absolute path in the image, not {lean_project!r}")
    starting.write_lean(task, folder / "environment/app")
    if (solution := task.folder / "solution" / "Basic.lean").exists():
        copy = folder / "solution/app" / layout.LEAN_FILE
        copy.parent.mkdir(parents=True)
        shutil.copyfile(solution, copy)
    paragraphs = texts.lean_paragraphs(task, lean_project)
    return texts.Brief(task.statement(), paragraphs, _MEMORY_MB, most_seconds(time_limit))


def _copy_as_solution(folder: Path) -> None:
    shutil.copytree(folder / "environment/app", folder / "solution/app", symlinks=True)


def _complete(
    task: Task, folder: Path, brief: texts.Brief, settings: layout.Settings, image: str
) -> None:
    """Write what the tracks have in common."""
    if not task.is_bundled:
        shutil.copytree(
            task.folder, folder / "tests" / layout.OWN_TASKS / task.id, ignore=_unneeded
        )
    files = {
        "instruction.md": texts.instruction(task, brief),
        "task.toml": texts.configuration(task, brief),
        "environment/Dockerfile": texts.agent_dockerfile(task, image),
        "tests/Dockerfile": texts.verifier_dockerfile(image),
        "tests/test.sh": texts.TEST_SCRIPT,
        f"tests/{layout.SETTINGS_FILE}": msgspec.json.encode(settings).decode() + "\n",
    }
    if (folder / "solution").exists():
        files["solution/solve.sh"] = texts.SOLVE_SCRIPT
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
        if name.endswith(".sh"):
            (folder / name).chmod(0o755)


def _unneeded(parent: str, names: list[str]) -> list[str]:
    return [name for name in names if is_by_product(Path(parent, name))]
