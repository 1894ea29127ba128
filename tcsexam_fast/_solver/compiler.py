"""Tells when a compiler line would give the same result as before."""

import functools
import os
import re
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from tcsexam_fast._base import digests, forks
from tcsexam_fast._host.sandbox import SYSTEM_PATH

COMPILERS = ("g++", "c++", "clang++")
DEPENDENCIES = "dependencies.d"
LIST_DEPENDENCIES = ("-MD", "-MF", DEPENDENCIES)

# These name no file, and mean the same for a header as for a source.
_PLAIN_FLAG = re.compile(
    r"-O\w*|-std=[\w+]+|-pthread|-m[\w=.-]+|-[DU]\w+(=\w*)?|-W[\w=+-]+|-w|-pipe"
)
_LINKER_FLAG = re.compile(r"-l(m|pthread)|-s|-static")
_SEARCH_LIST = re.compile(r"#include <\.\.\.> search starts here:\n(.*?)\nEnd of search", re.DOTALL)
_SPARE_MEMORY = re.compile(r"GGC heuristics.*")
_LIBRARY_INDEX = "/etc/ld.so.cache"
_DESCRIBING_LIMIT_S = 60


@dataclass(frozen=True, slots=True)
class Compiler:
    path: str
    flags: tuple[str, ...]
    """Without the linker's."""
    identity: str
    """Covers the release, the flags, the processor that they mean, and the libraries."""
    header_folders: tuple[str, ...]

    @classmethod
    def of_command(cls, command: Sequence[str], source: str, program: str) -> Self | None:
        """None unless the command plainly compiles this one source into this program."""
        path, *words = command
        words = [word for word in words if word not in (source, f"./{source}")]
        if os.path.basename(path) not in COMPILERS or len(words) != len(command) - 2:
            return None
        others = [word for word in words if not _LINKER_FLAG.fullmatch(word)]
        flags = tuple(filter(_PLAIN_FLAG.fullmatch, others))
        if [word for word in others if word not in flags] != ["-o", program]:
            return None
        installed = digests.of_installed([path, _LIBRARY_INDEX])
        try:
            description = _description(path, flags, installed)
        except (OSError, subprocess.SubprocessError):
            return None
        if not (folders := _SEARCH_LIST.search(description)):
            return None
        return cls(
            path,
            flags,
            digests.of_values(path, flags, installed, _SPARE_MEMORY.sub("", description)),
            tuple(os.path.normpath(folder) + "/" for folder in folders[1].split()),
        )

    def take_dependencies(self, folder: Path, own: Iterable[str]) -> list[str] | None:
        """The headers that a build read besides `own`. None unless all are the system's."""
        try:
            words = os.fsdecode((folder / DEPENDENCIES).read_bytes()).split()[1:]
            (folder / DEPENDENCIES).unlink()
        except OSError:
            return None
        paths = sorted({os.path.normpath(word) for word in words} - {"\\", *own})
        return paths if all(path.startswith(self.header_folders) for path in paths) else None


@functools.lru_cache(maxsize=16)
def _description(path: str, flags: tuple[str, ...], _installed: str) -> str:
    """What the compiler says of itself. It reads no submission here, and needs no sandbox."""
    with forks.held_off():
        process = subprocess.Popen(
            [path, *flags, "-v", "-fsyntax-only", "-xc++", os.devnull],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            cwd="/",
            env={"PATH": ":".join(SYSTEM_PATH)},
        )
    with process:
        try:
            _, said = process.communicate(timeout=_DESCRIBING_LIMIT_S)
        finally:
            process.kill()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, path)
    return os.fsdecode(said)
