"""Reads the CPU quotas that cgroups, of either version, put on this process.

A container with a quota still sees all the host's cores. If it keeps more of them busy than the
quota pays for, the kernel stops all its processes for a part of each period, and a solver loses
that time from its limit.
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

_OWN_PROCESS = "/proc/self"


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
    with suppress(OSError, ValueError):
        for folder, is_unified in _groups():
            with suppress(OSError, ValueError):
                allowed, period = map(int, _quota_words(folder, is_unified))
                if allowed > 0 and period > 0:
                    status = os.stat(folder)
                    found.append(Quota(allowed / period, (status.st_dev, status.st_ino)))
    return list(dict.fromkeys(found))


def _quota_words(folder: str, is_unified: bool) -> list[str]:
    names = ("cpu.max",) if is_unified else ("cpu.cfs_quota_us", "cpu.cfs_period_us")
    return [word for name in names for word in _read(f"{folder}/{name}").split()]


def _groups() -> Iterator[tuple[str, bool]]:
    """The folders of the cgroups that could limit us, and whether each is of version 2."""
    paths = {}
    for line in _read(f"{_OWN_PROCESS}/cgroup").splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers or "cpu" in controllers.split(","):
            paths["cgroup" if controllers else "cgroup2"] = path
    for line in _read(f"{_OWN_PROCESS}/mountinfo").split("\n"):
        mount, _, source = line.partition(" - ")
        kind, options = source.partition(" ")[0], source.rpartition(" ")[2].split(",")
        if kind in paths and (kind == "cgroup2" or "cpu" in options):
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
