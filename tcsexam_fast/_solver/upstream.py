"""Where a user's checkout of TCSExam keeps what we do not ship."""

import subprocess
from pathlib import Path, PurePosixPath
from typing import Literal

import msgspec

from tcsexam_fast._base import cache, digests, forks
from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike, read_string
from tcsexam_fast._base.json import indented, read_json, read_json_as
from tcsexam_fast._base.writing import replace_file
from tcsexam_fast._verify.lean.task import tasks_folder

PUBLISHED_SUITES = ("lite", "full")

Product = Literal["judging", "development"]

_VARIANTS = ("offline", "online")
_ANCHOR_FILES = ("reference-hidden.json", "reference.json", "anchors.json")
_PUBLIC_ANCHOR_FILES = (
    "environment/app/public_reference.json",
    "environment/public_reference.json",
    "tests-public/reference.json",
)
# All other tasks have their manifest in assets/data/solver, under their id.
_DATA_FOLDER_OF_TASK = {"bpp-bpplib": "bpplib", "qbf-qbfeval": "qbf"}
_SELECTION = "assets/data/solver/final-evaluation-selection.json"
_GIT_LIMIT_S = 60


class ListedFile(msgspec.Struct):
    path: str
    sha256: str
    bytes: int | None = None


class _Manifest(msgspec.Struct):
    files: list[ListedFile]


class _Selected(msgspec.Struct):
    excluded_keys: set[str]


class _Selection(msgspec.Struct):
    tasks: dict[str, _Selected]


class Checkout:
    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder).absolute()
        self._tasks = tasks_folder(self.folder)

    def fixed_reference(self, suite: str) -> Path:
        folder = self.folder / "src" / "tcsexam" / "references"
        found = sorted(folder.glob(f"*-{suite}.json"))
        if len(found) != 1:
            raise InputError(
                f"{folder} has {len(found)} references for the suite {suite}; "
                "name one with --reference"
            )
        return found[0]

    def anchor_files(self, task_id: str) -> list[Path]:
        """In order of preference. Some list library instances and not the judged ones."""
        found = self._of_task(task_id, [f"tests/{name}" for name in _ANCHOR_FILES])
        return [self.selected(task_id, path) for path in found]

    def public_anchor_files(self, task_id: str) -> list[Path]:
        return self._of_task(task_id, _PUBLIC_ANCHOR_FILES)

    def excluded_keys(self, task_id: str) -> set[str]:
        """Instances that upstream took out of a hidden set, since they are also public."""
        if not (path := self.folder / _SELECTION).exists():
            return set()
        selected = read_json_as(path, "selection", _Selection).tasks.get(task_id)
        return selected.excluded_keys if selected else set()

    def selected(self, task_id: str, anchors: Path) -> Path:
        """The file itself, or a copy in the cache if it still lists excluded instances."""
        excluded = self.excluded_keys(task_id)
        content = read_json(anchors, "reference") if excluded else None
        if not isinstance(content, dict):
            return anchors
        kept = {
            name: {k: v for k, v in part.items() if k not in excluded}
            if type(part) is dict
            else part
            for name, part in content.items()
        }
        if kept == content:
            return anchors
        text = indented(kept).encode()
        replace_file(copy := cache.folder("anchors") / f"{digests.of_bytes(text)}.json", text)
        return copy

    def listed_files(self, task_id: str, product: Product) -> dict[str, ListedFile] | None:
        """By name. None if there is no manifest. An instance wins over a namesake of it."""
        data = self.folder / "assets" / "data"
        path = data / "solver" / f"solver-{task_id}-{product}-data-files.json"
        if task_id in _DATA_FOLDER_OF_TASK and not path.exists():
            path = data / _DATA_FOLDER_OF_TASK[task_id] / f"{product}-files.json"
        if not path.exists():
            return None
        listed = read_json_as(path, "manifest", _Manifest).files
        listed.sort(key=lambda file: "instances/" in file.path)
        return {PurePosixPath(file.path).name: file for file in listed}

    def starters(self, task_id: str) -> list[Path]:
        """The folders that an agent finds in /app, as far as the checkout has their files."""
        return self._of_task(task_id, ["environment/app"])

    def omits_from_starter(self, task_id: str) -> bool:
        """Upstream leaves out the sources that it may not distribute, and lists them."""
        path = self.folder / "assets" / "files.json"
        return path.exists() and f"/{task_id}/environment/app/" in read_string(path, "file list")

    def commit(self) -> str | None:
        """It ends in "-dirty" if tracked files were changed. None where git cannot tell."""
        command = ["git", "--git-dir=.git", "describe", "--always", "--dirty", "--abbrev=40"]
        try:
            with forks.held_off():
                printed = subprocess.check_output(
                    [*command, "--exclude=*"],
                    cwd=self.folder,
                    stderr=subprocess.DEVNULL,
                    timeout=_GIT_LIMIT_S,
                )
        except (OSError, subprocess.SubprocessError):
            return None
        return printed.decode().strip()

    def _of_task(self, task_id: str, names: list[str] | tuple[str, ...]) -> list[Path]:
        folders = (self._tasks / "solver" / variant / task_id for variant in _VARIANTS)
        return [folder / name for folder in folders for name in names if (folder / name).exists()]


def reference_file(reference: PathLike, upstream: PathLike | None) -> PathLike:
    """The words lite and full stand for the references of a checkout."""
    if reference not in PUBLISHED_SUITES:
        return reference
    if upstream is None:
        raise InputError(
            f"the reference {reference!r} is part of TCSExam: "
            "pass --upstream with a checkout, or --reference with a file"
        )
    return Checkout(upstream).fixed_reference(str(reference))


def first_mismatch(
    folder: Path, file_names: list[str], listed: dict[str, ListedFile]
) -> str | None:
    """Why these files of a folder are not from the listed set, if they are not."""
    for name in file_names:
        if name not in listed:
            return f"upstream's manifest does not list {name}"
        if digests.of_file(folder / name) != listed[name].sha256:
            return f"{name} does not have the SHA-256 that upstream's manifest gives"
    return None
