"""The languages in which a single file may be a solver: ours, and those of the user's own table."""

import functools
import os
import re
import subprocess
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated

import msgspec

from tcsexam_fast._base import forks, places
from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import read_string
from tcsexam_fast._catalogue.task import Section

PROGRAM = "solver"
CPP, PYTHON = "c++", "python"

_OURS = Path(__file__).with_name("languages.toml")
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_HOME_LIMIT_S = 60

Suffix = Annotated[str, msgspec.Meta(pattern=r"^\.[a-z0-9_+]+\Z")]


class Language(Section, frozen=True, kw_only=True):
    name: str
    suffixes: Annotated[tuple[Suffix, ...], msgspec.Meta(min_length=1)]
    file: Annotated[str, msgspec.Meta(pattern=r"^[\w{}.+-]*\Z")] = ""
    build: tuple[str, ...] = ()
    run: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)] = (f"./{PROGRAM}",)
    needs: tuple[str, ...] = ()
    home: str = ""
    """A shell line that prints the toolchain's folder, for one that lies outside the system's."""

    @property
    def saved_name(self) -> str:
        """For a source that is given as bytes."""
        return PROGRAM + self.suffixes[0]

    @property
    def tools(self) -> tuple[str, ...]:
        """The programs that must be there before the build."""
        words = (*self.build[:1], *self.needs, self.run[0])
        return tuple(dict.fromkeys(word for word in words if not word.startswith(("./", "{"))))


def languages(*, with_users: bool = True) -> Mapping[str, Language]:
    """An entry of the user's replaces ours of the same name, and wins for a suffix."""
    path = places.languages_file() if with_users else None
    if path is None:
        return _table(_OURS, None)
    users = _table(path, path.stat().st_mtime_ns if path.exists() else None)
    return users | {name: each for name, each in _table(_OURS, None).items() if name not in users}


def named(name: str) -> Language:
    known = languages()
    if not isinstance(name, str) or name not in known:
        raise InputError(f"language must be one of {', '.join(map(repr, known))}, not {name!r}")
    return known[name]


def of_file(path: Path, *, with_users: bool = True) -> Language | None:
    known = languages(with_users=with_users).values()
    return next((each for each in known if path.suffix.lower() in each.suffixes), None)


def filled(words: Iterable[str], values: Mapping[str, str]) -> list[str]:
    """Other braces stay, since a shell line may have them."""
    return [_PLACEHOLDER.sub(lambda match: values.get(match[1], match[0]), word) for word in words]


def toolchain_home(language: Language) -> str | None:
    """Where the caller's own shell finds the toolchain. It reads no submission, and is trusted."""
    if not language.home:
        return None
    with forks.held_off():
        process = subprocess.Popen(
            ["/bin/sh", "-c", language.home],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd="/",
        )
    with process:
        try:
            home = os.fsdecode(process.communicate(timeout=_HOME_LIMIT_S)[0].strip())
        except subprocess.TimeoutExpired:
            process.kill()
            return None
    is_toolchain = process.returncode == 0 and os.path.isabs(home) and os.path.isdir(f"{home}/bin")
    holds_users_files = Path(os.path.expanduser("~")).resolve().is_relative_to(Path(home).resolve())
    return home if is_toolchain and not holds_users_files else None


@functools.lru_cache(maxsize=8)
def _table(path: Path, changed_ns: int | None) -> dict[str, Language]:
    try:
        entries = msgspec.convert(
            tomllib.loads(read_string(path, "table of languages")), dict[str, dict[str, object]]
        )
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None
    table = {}
    for name, entry in entries.items():
        try:
            table[name] = msgspec.convert(entry | {"name": name}, Language)
        except msgspec.ValidationError as error:
            raise InputError(f"{path}, [{name}]: {error}") from None
    return table
