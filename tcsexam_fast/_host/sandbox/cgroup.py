"""Exact memory limits, in a cgroup (version 2) that the user hands over.

Each run gets a child cgroup of its own. Nothing else is changed, in the given cgroup or any other.
"""

import contextlib
import tempfile
from pathlib import Path
from typing import Literal, Self

from .model import SandboxError


def require_memory_controller(parent: str) -> None:
    """Raise SandboxError, with the remedy, unless children of `parent` can limit memory."""
    control = Path(parent, "cgroup.subtree_control")
    try:
        controllers = control.read_text().split()
    except OSError as error:
        raise SandboxError(f"{parent} is not a cgroup of version 2: {error.strerror}") from error
    if "memory" not in controllers:
        raise SandboxError(
            f"the cgroup {parent} does not hand the memory controller to its children; "
            f"move its processes elsewhere and run: echo +memory > {control}"
        )


def _make_child(parent: str) -> Path:
    return Path(tempfile.mkdtemp(prefix="tcsexam-", dir=parent))


class RunCgroup:
    """The cgroup of one run."""

    def __init__(self, parent: str, memory_bytes: int) -> None:
        self.path = _make_child(parent)
        self._memory_bytes = memory_bytes

    def __enter__(self) -> Self:
        try:
            self._set("memory.max", self._memory_bytes)
            self._set("memory.oom.group", 1)
            with contextlib.suppress(FileNotFoundError):  # A kernel without swap accounting.
                self._set("memory.swap.max", 0)
        except OSError:
            self._remove()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        self._remove()

    def killed_by(self) -> Literal["limit", "host"] | None:
        """Whether this cgroup's own limit or the host's lack of memory killed a process."""
        lines = (self.path / "memory.events").read_text().splitlines()
        events = {name: int(count) for name, count in map(str.split, lines)}
        if not events.get("oom_kill"):
            return None
        return "limit" if events.get("oom") else "host"

    def peak_bytes(self) -> int | None:
        """The most that was in use, on kernels that record it."""
        try:
            return int((self.path / "memory.peak").read_text())
        except FileNotFoundError:
            return None

    def _set(self, name: str, value: int) -> None:
        with (self.path / name).open("r+") as file:
            file.write(str(value))

    def _remove(self) -> None:
        with contextlib.suppress(OSError):
            self.path.rmdir()
