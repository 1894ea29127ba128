"""Finds what an image or a mounted folder holds that no solver may read.

Upstream's judging images keep instances, anchors and checkers in known places. A copy of a graded
instance may lie anywhere, and is recognised by its content.
"""

import os
import re
import stat
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from tcsexam_fast._base import digests, files
from tcsexam_fast._base.errors import InputError
from tcsexam_fast._host.sandbox import lies_within
from tcsexam_fast._native import Rejection
from tcsexam_fast._verify.answers.names import uncompressed

# The sandbox has its own of the first six. The others are where judges keep their files.
_NEVER_SHOWN = re.compile(
    r"app|dev|proc|sandbox|sys|tmp"
    r"|judge|logs|payload|solution|submission|work|tests(-.*)?|public[-_].*"
)
_JUDGES_OWN = re.compile(
    r"(/opt)?/[^/]*(judge|hidden|instances)[^/]*"
    r"|(/opt)?(/[^/]+)?/((checker|scoring|split|transform|test_\w+)\.py"
    r"|(anchors|reference[\w-]*|split)\.json)"
)
_SYSTEM_FOLDERS = ("bin", "etc", "lib", "lib32", "lib64", "nix", "sbin", "usr")
_SHARED_FOLDERS = ("/", "/opt", "/var", "/var/lib")


class Entry(NamedTuple):
    path: str
    """Absolute, with the folder that was listed as "/"."""
    status: os.stat_result


def shown_names(root: Path) -> list[str]:
    """Of those at the top of an image."""
    return sorted(name for name in os.listdir(root) if not _NEVER_SHOWN.fullmatch(name))


def entries_of(root: Path, names: Collection[str] | None = None) -> Iterator[Entry]:
    """All below the root, or below the named entries of it. No link is followed."""
    for folder, folders, others in os.walk(root):
        if folder == str(root) and names is not None:
            folders[:], others = ([n for n in each if n in names] for each in (folders, others))
        above = folder.removeprefix(str(root).rstrip("/")).rstrip("/")
        folders.sort()
        for name in folders + sorted(others):
            yield Entry(f"{above}/{name}", os.lstat(f"{folder}/{name}"))


def copies_of(secrets: Collection[Path], root: Path, entries: Sequence[Entry]) -> Iterator[str]:
    """The entries that are one of these files, also if it is compressed in one place only."""
    by_size: dict[int, list[Path]] = {}
    for path in secrets:
        by_size.setdefault(path.stat().st_size, []).append(path)
    by_name = {uncompressed(path.name): path for path in secrets}
    known: dict[Path, str | None] = {}
    for inside, status in entries:
        if not (stat.S_ISREG(status.st_mode) and status.st_size):
            continue
        namesake = by_name.get(uncompressed(inside.rpartition("/")[2]))
        if alike := [*by_size.get(status.st_size, ()), *([namesake] if namesake else [])]:
            known |= {path: _content_digest(path) for path in alike if path not in known}
            own = _content_digest(Path(f"{root}{inside}"))
            if own and any(known[path] == own for path in alike):
                yield inside


def hidden_in_image(
    root: Path, entries: Sequence[Entry], secrets: Collection[Path], tools: Collection[str]
) -> list[str]:
    """`tools` are the folders that solvers need. No folder above one is hidden as a whole."""

    def may_go(path: str) -> bool:
        is_system = path in _SHARED_FOLDERS or path.split("/")[1] in _SYSTEM_FOLDERS
        return not is_system and not any(lies_within(tool, path) for tool in tools)

    hidden = set()
    for path, status in entries:
        is_private = not status.st_mode & (stat.S_IROTH | stat.S_IXOTH)
        if is_private and (path.startswith("/var/") or any(lies_within(path, t) for t in tools)):
            is_private = False  # The locks of a package manager, or a tool installed by root.
        is_link = stat.S_ISLNK(status.st_mode)
        if (is_private or _JUDGES_OWN.fullmatch(path)) and not is_link and may_go(path):
            hidden.add(path)
    shown = [each for each in entries if not any(lies_within(each.path, path) for path in hidden)]
    for copy in copies_of(secrets, root, shown):
        # Answers and anchors may lie beside it, so the largest folder around it goes too.
        folders = map(str, reversed(PurePosixPath(copy).parents))
        hidden.add(next(filter(may_go, folders), copy))
    return sorted(hidden)


def _content_digest(path: Path) -> str | None:
    try:
        return digests.of_bytes(memoryview(files.read(path, "instance")))
    except (InputError, Rejection):
        return None
