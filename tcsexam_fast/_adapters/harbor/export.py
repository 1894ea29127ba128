"""`export_harbor`: writes a task as a folder that Harbor can run.

The agent's image is built from environment/ and the verifier's from tests/. Whatever is hidden goes
into the second only, and a seed goes into neither.
"""

import re
import shutil
import tempfile
from pathlib import Path

import msgspec

from tcsexam_fast._base.errors import InputError, require_positive
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._catalogue.find import find_task
from tcsexam_fast._catalogue.harness import Brief, ExportOptions
from tcsexam_fast._catalogue.task import Task, is_by_product
from tcsexam_fast._catalogue.track import track_of

from . import layout, texts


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

    docs/harnesses.md explains each argument.
    """
    found, target = find_task(task), Path(out).resolve()
    require_positive("time_limit", time_limit)
    options = ExportOptions(instances, anchors, public, count, seed, size, time_limit, lean_project)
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
            brief = track_of(found).harbor().export(found, folder, options)
            settings = layout.Settings(found.id, time_limit, lean_project, brief.jobs)
            _complete(found, folder, brief, settings, image or brief.image)
            target.mkdir(parents=True, exist_ok=True)
            # Harbor knows a task by its task.toml, so that comes last.
            for path in sorted(folder.iterdir(), key=lambda path: path.name == "task.toml"):
                shutil.move(path, target)
    except OSError as error:
        raise InputError(f"cannot export to {target}: {error}") from None
    return target


def _complete(
    task: Task, folder: Path, brief: Brief, settings: layout.Settings, image: str
) -> None:
    """Write what the tracks have in common."""
    if not task.is_bundled:
        shutil.copytree(
            task.folder, folder / "tests" / layout.OWN_TASKS / task.id, ignore=_unneeded
        )
    files = {
        "instruction.md": texts.instruction(task, brief),
        "task.toml": texts.configuration(task, brief),
        "environment/Dockerfile": texts.agent_dockerfile(brief, image),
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
