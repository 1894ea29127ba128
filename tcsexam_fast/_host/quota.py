"""Reads the CPU quotas and memory limits that cgroups, of either version, put on this process.

A container with a quota still sees all the host's cores. If it keeps more of them busy than the
quota pays for, the kernel stops all its processes for a part of each period, and a solver loses
that time from its limit.
"""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

_OWN_PROCESS = "/proc/self"
_HOST_COUNTERS = "/proc/vmstat"


class Quota(NamedTuple):
    cores: float
    group: tuple[int, int]
    """Device and inode of the cgroup, all of whose processes share the quota."""

    @property
    def whole_cores(self) -> int:
        return max(1, int(self.cores))


def quotas() -> list[Quota]:
    """Those of this process's cgroup and of its visible ancestors. What cannot be read is none."""
    found = []
    for folder, is_unified in _groups("cpu"):
        with suppress(OSError, ValueError):
            allowed, period = map(int, _quota_words(folder, is_unified))
            if allowed > 0 and period > 0:
                status = os.stat(folder)
                found.append(Quota(allowed / period, (status.st_dev, status.st_ino)))
    return list(dict.fromkeys(found))


def memory_limit_bytes() -> int:
    """The lowest limit on this process's cgroup and its ancestors, or else a huge number."""
    limits = [sys.maxsize]
    for path in _files("memory", "memory.max", "memory.limit_in_bytes"):
        with suppress(OSError, ValueError):  # No limit is written "max".
            limits.append(int(_read(path)))
    for path in _files("memory", "memory.stat")[-1:]:  # Version 1 also tells of hidden ancestors.
        limits.append(counter(path, "hierarchical_memory_limit") or sys.maxsize)
    return min(limits)


def own_cgroup() -> str | None:
    """The folder of this process's cgroup of version 2."""
    return next((folder for folder, is_unified in _groups("memory")[::-1] if is_unified), None)


def throttle_files() -> list[str]:
    """The files that say for how long a quota has stopped this process's cgroup."""
    return _files("cpu", "cpu.stat", "cpu.stat.local")


def oom_file() -> str:
    """The file that counts the kills for lack of memory, in the smallest group that holds us."""
    return [_HOST_COUNTERS, *_files("memory", "memory.events", "memory.oom_control")][-1]


def counter(path: str, name: str) -> int:
    """A number from a file of lines "name number", or 0 if it cannot be read."""
    with suppress(OSError):
        if match := re.search(rf"^{name} (\d+)$", _read(path), re.MULTILINE):
            return int(match[1])
    return 0


def _files(controller: str, *names: str) -> list[str]:
    paths = (f"{folder}/{name}" for folder, _ in _groups(controller) for name in names)
    return [path for path in paths if os.access(path, os.R_OK)]


def _quota_words(folder: str, is_unified: bool) -> list[str]:
    names = ("cpu.max",) if is_unified else ("cpu.cfs_quota_us", "cpu.cfs_period_us")
    return [word for name in names for word in _read(f"{folder}/{name}").split()]


def _groups(controller: str) -> list[tuple[str, bool]]:
    """The cgroups that could limit us, outermost first, and whether each is of version 2."""
    try:
        return list(_find_groups(controller))
    except (OSError, ValueError):
        return []


def _find_groups(controller: str) -> Iterator[tuple[str, bool]]:
    paths = {}
    for line in _read(f"{_OWN_PROCESS}/cgroup").splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            paths["cgroup" if controllers else "cgroup2"] = path
    for line in _read(f"{_OWN_PROCESS}/mountinfo").split("\n"):
        mount, _, source = line.partition(" - ")
        kind, options = source.partition(" ")[0], source.rpartition(" ")[2].split(",")
        if kind in paths and (kind == "cgroup2" or controller in options):
            root, mount_point = map(_unescaped, mount.split(" ")[3:5])
            steps = _steps_below(root, paths[kind])
            for depth in range(len(steps) + 1):
                yield os.path.join(mount_point, *steps[:depth]), kind == "cgroup2"


def _steps_below(root: str, path: str) -> list[str]:
    """A container may be shown its own cgroup alone, under a name that does not lead to it."""
    above, steps = ([step for step in each.split("/") if step] for each in (root, path))
    below = steps[len(above) :]
    return below if steps[: len(above)] == above and ".." not in below else []


def _unescaped(path: str) -> str:
    return re.sub(r"\\([0-7]{3})", lambda match: chr(int(match[1], 8)), path)


def _read(path: str) -> str:
    with open(path, "rb") as file:
        return os.fsdecode(file.read())
