"""How an instance's name, its key and the names of its files follow from one another."""

import os
from collections.abc import Iterator
from pathlib import Path

from tcsexam_fast._base.files import COMPRESSED_SUFFIXES

from .task import InstanceRules


def uncompressed(file_name: str) -> str:
    for suffix in COMPRESSED_SUFFIXES:
        if file_name.endswith(suffix):
            return file_name.removesuffix(suffix)
    return file_name


def name_in(text: str, pattern: str) -> str | None:
    """What `{name}` stands for, if the text fits the pattern."""
    before, _, after = pattern.partition("{name}")
    fits = len(text) > len(before) + len(after) and text.startswith(before) and text.endswith(after)
    return text[len(before) : len(text) - len(after)] if fits else None


def name_of_file(rules: InstanceRules, file_name: str) -> str | None:
    """The name of the instance whose first file this is."""
    for pattern in (rules.files[0], *rules.other_names):
        if name := name_in(uncompressed(file_name), pattern):
            return name
    return None


def first_file_names(rules: InstanceRules, name: str) -> Iterator[str]:
    return (pattern.format(name=name) for pattern in (rules.files[0], *rules.other_names))


def locate(folder: Path, file_name: str) -> Path | None:
    """The file of this name, or else its compressed form."""
    for suffix in ("", *COMPRESSED_SUFFIXES):
        if os.path.isfile(path := folder / (file_name + suffix)):
            return path
    return None


def companions(rules: InstanceRules, folder: Path, name: str) -> list[Path]:
    """The paths of an instance's files after the first, whether or not they exist."""
    file_names = (pattern.format(name=name) for pattern in rules.files[1:])
    return [locate(folder, file_name) or folder / file_name for file_name in file_names]
