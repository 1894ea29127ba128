"""Where a user's checkout of TCSExam keeps what we do not ship."""

from pathlib import Path, PurePosixPath

import msgspec

from tcsexam_fast._base import digests
from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.json import read_json_as
from tcsexam_fast._verify.lean.task import tasks_folder

PUBLISHED_SUITES = ("lite", "full")

_ANCHOR_FILES = ("reference-hidden.json", "reference.json", "anchors.json")
# All other tasks have their manifest in assets/data/solver, under their id.
_DATA_FOLDER_OF_TASK = {"bpp-bpplib": "bpplib", "qbf-qbfeval": "qbf"}


class _ListedFile(msgspec.Struct):
    path: str
    sha256: str


class _Manifest(msgspec.Struct):
    files: list[_ListedFile]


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
        return [
            path
            for variant in ("offline", "online")
            for name in _ANCHOR_FILES
            if (path := self._tasks / "solver" / variant / task_id / "tests" / name).is_file()
        ]

    def hidden_files(self, task_id: str) -> dict[str, str] | None:
        """The SHA-256 of each file of the hidden set, by name. None if there is no manifest."""
        data = self.folder / "assets" / "data"
        path = data / "solver" / f"solver-{task_id}-judging-data-files.json"
        if task_id in _DATA_FOLDER_OF_TASK and not path.exists():
            path = data / _DATA_FOLDER_OF_TASK[task_id] / "judging-files.json"
        if not path.exists():
            return None
        listed = read_json_as(path, "manifest", _Manifest).files
        return {PurePosixPath(file.path).name: file.sha256 for file in listed}


def first_mismatch(folder: Path, file_names: list[str], hidden: dict[str, str]) -> str | None:
    """Why these files of a folder are not from the hidden set, if they are not."""
    for name in file_names:
        if name not in hidden:
            return f"upstream's manifest does not list {name}"
        if digests.of_file(folder / name) != hidden[name]:
            return f"{name} does not have the SHA-256 that upstream's manifest gives"
    return None
