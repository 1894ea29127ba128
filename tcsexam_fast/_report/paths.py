"""Keeps the host's paths out of a report, since people publish it."""

import dataclasses
import re
from collections.abc import Iterable
from pathlib import PurePath
from typing import Any, TypeVar

Stored = TypeVar("Stored")

# A slash that follows a word, a number or a bracket is a division or belongs to a relative path.
_PATH_START = r"(?:(?<![\w.…~/)\]}])|(?<=\s-[ILo])|(?<=file://))"
_FOLDER = r"[^\s/'\"`<>|:;,]++/"


class PathShortener:
    """Replaces the folders of each absolute path by an ellipsis, and keeps the file's name.

    A message does not show where a path with a space in it ends. So the folders above the `known`
    paths are recognised whole, whatever they are called.
    """

    def __init__(self, known: Iterable[str]) -> None:
        folders = {
            str(each) for path in known for each in (PurePath(path), *PurePath(path).parents)
        }
        absolute = sorted((each for each in folders if each[0] == "/" != each), key=len)
        starts = [re.escape(f"{folder}/") for folder in reversed(absolute)]
        starts.append(f"/{_FOLDER}")
        self._pattern = re.compile(f"{_PATH_START}(?:{'|'.join(starts)})(?:{_FOLDER})*+")

    def __call__(self, value: Stored) -> Stored:
        """A copy of a text, or of a tuple, dictionary or dataclass with all the texts in it."""
        shortened: Any = value
        if isinstance(value, str):
            shortened = self._pattern.sub("…/", value) if "/" in value else value
        elif isinstance(value, tuple):
            shortened = tuple(map(self, value))
        elif isinstance(value, dict):
            shortened = {self(key): self(each) for key, each in value.items()}
        elif dataclasses.is_dataclass(value) and not isinstance(value, type):
            names = (field.name for field in dataclasses.fields(value))
            changes = {name: self(getattr(value, name)) for name in names}
            shortened = dataclasses.replace(value, **changes)
        return shortened  # type: ignore[no-any-return]
