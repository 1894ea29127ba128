"""Finds the instances of a folder, with their anchors."""

import os
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tcsexam_fast._base import digests
from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.files import PathLike, read_bytes
from tcsexam_fast._base.json import write_json
from tcsexam_fast._native import Text
from tcsexam_fast._verify.answers import checking, names
from tcsexam_fast._verify.answers.task import InstanceRules, SolverTask

from .anchors import Anchors, anchors_of, read_entries
from .generating import REFERENCE_FILE, require_finished

_DOCUMENT_SUFFIXES = (".json", ".md", ".tsv")
_NO_ANCHORS = Anchors()


@dataclass(frozen=True, slots=True)
class Member:
    """One instance of a set. Its files are named relative to the set's folder."""

    key: str
    name: str
    files: tuple[str, ...]
    digest: str
    anchors: Anchors
    params: tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True)
class InstanceSet:
    folder: Path
    members: list[Member]
    """In key order."""
    anchors_file: Path | None
    warnings: list[str]

    def paths(self, member: Member) -> list[Path]:
        return [self.folder / file for file in member.files]

    def files(self) -> list[Path]:
        """All that a solver must not see."""
        anchors = [self.anchors_file] if self.anchors_file else []
        return [*(path for member in self.members for path in self.paths(member)), *anchors]


def find_instances(task: SolverTask, folder: PathLike, anchors: PathLike | None) -> InstanceSet:
    """The keys of the anchors file define the set, as upstream. Without one, the file names do."""
    folder = Path(folder).absolute()
    try:
        listed = sorted(entry.name for entry in os.scandir(folder) if not entry.is_dir())
    except OSError as error:
        raise InputError(f"cannot list the instances in {folder}: {error.strerror}") from None
    require_finished(folder)
    listed = [name for name in listed if not _is_document(name)]
    anchors_file = Path(anchors) if anchors is not None else names.locate(folder, REFERENCE_FILE)
    if anchors_file is None:
        members = _by_file_names(task, folder, listed)
        why = f"are not named like {task.instance.files[0].format(name='NAME')}"
    else:
        members = [
            _by_entry(task, folder, key, entry, f"{anchors_file}, instance {key!r}")
            for key, entry in read_entries(task, anchors_file).items()
        ]
        why = f"are excluded by {anchors_file.name}, or not listed there"
    members.sort(key=lambda member: member.key)

    used = {file for member in members for file in member.files}
    left_out = [name for name in listed if name not in used]
    warnings = [f"{len(left_out)} file(s), such as {name}, {why}" for name in left_out[:1]]
    return InstanceSet(folder, members, anchors_file, warnings)


def copy_set(
    task: SolverTask, source: InstanceSet, members: Sequence[Member], target: Path
) -> None:
    """Only these instances and their anchors: answers or notes may lie beside them."""
    for name in {name for member in members for name in member.files}:
        if Path(name).is_absolute() or ".." in Path(name).parts:
            raise InputError(f"the instance file {name} lies outside {source.folder}")
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source.folder / name, target / name)
    if source.anchors_file is not None:
        entries = read_entries(task, source.anchors_file)
        kept = {"instances": {member.key: entries[member.key] for member in members}}
        write_json(target / REFERENCE_FILE, kept)


def instance_digest(paths: list[Path]) -> str:
    return digests.of_values(*map(digests.of_file, paths))


def read_member(member: Member, paths: Sequence[Path]) -> list[Text]:
    """Raises JudgeError unless the very bytes that are returned are those of the instance."""
    try:
        contents = list(map(read_bytes, paths))
    except OSError as error:
        raise JudgeError(f"cannot read {error.filename}: {error.strerror}") from None
    if digests.of_values(*map(digests.of_bytes, contents)) != member.digest:
        raise JudgeError(f"{paths[0]} has changed since the grading began")
    return checking.decode_instance(map(Text, map(os.fsencode, paths), contents))


def _is_document(file_name: str) -> bool:
    return (
        file_name.startswith(".")
        or file_name.upper().startswith(("README", "LICENSE"))
        or names.uncompressed(file_name).endswith(_DOCUMENT_SUFFIXES)
    )


def _by_file_names(task: SolverTask, folder: Path, listed: list[str]) -> list[Member]:
    rules = task.instance
    named = {file: name for file in listed if (name := names.name_of_file(rules, file))}
    if not named and len(rules.files) == 1:
        named = {file: _stem(file) for file in listed}
    if not named:
        pattern = rules.files[0].format(name="NAME")
        raise InputError(f"{folder} holds no instance of {task.id}: wanted files like {pattern}")
    members: dict[str, Member] = {}
    for file, name in named.items():
        is_file_name = rules.key == rules.files[0]
        key = names.uncompressed(file) if is_file_name else rules.key.format(name=name)
        if key in members:
            raise InputError(f"{folder}: {members[key].files[0]} and {file} share the key {key!r}")
        paths = [folder / file, *names.companions(rules, folder, name)]
        members[key] = _member(key, name, folder, paths, _NO_ANCHORS, ())
    return list(members.values())


def _by_entry(
    task: SolverTask, folder: Path, key: str, entry: Mapping[str, Any], place: str
) -> Member:
    rules = task.instance
    name = names.name_of_file(rules, key) or names.name_in(key, rules.key) or key
    paths = [_first_file(rules, folder, key, name), *names.companions(rules, folder, name)]
    for position, field in enumerate(rules.reference_fields[: len(paths)]):
        if isinstance(given := entry.get(field), str):
            paths[position] = names.locate(folder, given) or folder / given
    for path in paths:
        if not os.path.isfile(path):
            raise InputError(f"{place}: its file {path} is missing")
    params = tuple((each, str(entry[each])) for each in task.params if entry.get(each) is not None)
    return _member(key, name, folder, paths, anchors_of(task, entry, place), params)


def _first_file(rules: InstanceRules, folder: Path, key: str, name: str) -> Path:
    candidates = [*names.first_file_names(rules, name), key]
    found = (path for file in candidates if (path := names.locate(folder, file)))
    return next(found, folder / candidates[0])


def _member(
    key: str,
    name: str,
    folder: Path,
    paths: list[Path],
    anchors: Anchors,
    params: tuple[tuple[str, str], ...],
) -> Member:
    # A key becomes the name of a folder in the run.
    if "/" in key or key in ("", ".", "..") or not key.isprintable():
        raise InputError(f"{key!r} cannot be an instance's key: wanted a plain file name")
    files = tuple(str(path).removeprefix(f"{folder}/") for path in paths)
    return Member(key, name, files, instance_digest(paths), anchors, params)


def _stem(file_name: str) -> str:
    return os.path.splitext(names.uncompressed(file_name))[0]
