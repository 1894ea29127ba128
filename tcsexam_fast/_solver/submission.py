"""Tells what kind of submission a path is, and copies it to where it will be built."""

import codecs
import os
import re
import stat
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from tcsexam_fast._base import digests, forks, trees
from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._host.sandbox import Copier
from tcsexam_fast._verify.answers.task import SolverTask

from . import copying, java, languages
from .languages import PROGRAM, Language

Kind = Literal["folder", "source", "executable"]

BASELINE = "baseline"
_BASELINE_NAMES = (f"{BASELINE}.cpp", f"{BASELINE}.py", BASELINE)
_BUILD_FILES = ("build.sh", "Makefile", "makefile", "GNUmakefile")
_EXECUTABLE_STARTS = (b"#!", b"\x7fELF")
# Not the end of a longer path, but also behind a compiler flag such as -I.
_APP_PATH = re.compile(rb"(?:(?<![\w./})-])|(?<=\s-[ILo]))/app(?![\w.-])")
_MAX_RELOCATED_BYTES = 16 << 20


@dataclass(frozen=True, slots=True)
class Submission:
    path: Path
    kind: Kind
    digest: str
    is_baseline: bool = False
    refusal: str | None = None
    """Why it cannot be built, if its files alone show that."""
    language: Language | None = None
    """Of a source."""

    def is_in(self, language: str) -> bool:
        return self.language is not None and self.language.name == language

    def names(self) -> dict[str, str]:
        """The placeholders that depend on the source, and its name in the folder as "file"."""
        if self.language is None:
            return {"file": PROGRAM}
        file, names = self.language.file or self.language.saved_name, {}
        if "{java_" in "".join((file, *self.language.build, *self.language.run)):
            with self.path.open(encoding="utf-8-sig", errors="replace") as source:
                names = java.class_names(source.read(_MAX_RELOCATED_BYTES))
        return names | {"file": languages.filled([file], names)[0]}


def find_submission(
    task: SolverTask, submission: PathLike, language: Language | None = None
) -> Submission:
    """Without `language`, the suffix tells it."""
    if submission == BASELINE:
        return baseline_of(task)
    if submission == "":
        raise InputError("the submission's path is empty")
    path = Path(submission).absolute()
    kind = "source" if language else _required_kind(path)
    if kind == "source":
        language = language or languages.of_file(path)
    try:
        return Submission(path, kind, trees.digest(path), language=language)
    except trees.Unfit as unfit:
        return Submission(path, kind, digests.of_values(str(unfit)), refusal=str(unfit))


def has_build_file(folder: Path) -> bool:
    return any(os.path.lexists(folder / name) for name in _BUILD_FILES)


def has_baseline(task: SolverTask) -> bool:
    return any((task.folder / name).exists() for name in _BASELINE_NAMES)


def baseline_of(task: SolverTask) -> Submission:
    """The user's table of languages has no say in it, so that B is the same for all."""
    for name in _BASELINE_NAMES:
        if (path := task.folder / name).exists():
            language = languages.of_file(path, with_users=False)
            return replace(find_submission(task, path, language), is_baseline=True)
    raise InputError(
        f"{task.folder} has no baseline.cpp or baseline.py; add one, or give B for every instance"
    )


def copy_into(submission: Submission, app: Path) -> None:
    """Raises trees.Unfit or NoRoom."""
    if submission.refusal:
        raise trees.Unfit(submission.refusal)
    if submission.kind == "folder":
        copying.copy_folder(submission.path, app)
    else:
        target = app / submission.names()["file"]
        copying.copy_file(submission.path, target, Copier(app))
        target.chmod(0o755)
        if submission.is_in("java"):  # Editors write a byte-order mark, and javac refuses it.
            target.write_bytes(target.read_bytes().removeprefix(codecs.BOM_UTF8))


def relocate(app: Path) -> None:
    """Make the tree's text files say where it really lies, wherever they say /app."""
    for folder, _, file_names in os.walk(app):
        for path in (Path(folder, name) for name in file_names):
            status = path.lstat()
            if not stat.S_ISREG(status.st_mode) or status.st_size > _MAX_RELOCATED_BYTES:
                continue
            content = path.read_bytes()
            if b"\0" not in content and _APP_PATH.search(content):
                with forks.held_off():
                    path.write_bytes(_APP_PATH.sub(lambda _: bytes(app), content))
                copying.copy_times(status, path)


def kind_of(path: Path) -> Kind | None:
    if os.path.isdir(path):
        return "folder"
    if not os.path.isfile(path):
        raise InputError(f"there is no submission at {path}")
    if languages.of_file(path):
        return "source"
    try:
        with path.open("rb") as file:
            if file.read(4).startswith(_EXECUTABLE_STARTS):
                return "executable"
    except OSError as error:
        raise InputError(f"cannot read the submission {path}: {error.strerror}") from None
    return None


def _required_kind(path: Path) -> Kind:
    if kind := kind_of(path):
        return kind
    suffixes = ", ".join(each.suffixes[0] for each in languages.languages().values())
    raise InputError(
        f"{path} is no solver: wanted a folder, a source ({suffixes}), a compiled program, "
        f"a script that starts with #!, or the word {BASELINE}"
    )
