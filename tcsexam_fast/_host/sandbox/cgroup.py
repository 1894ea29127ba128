"""Exact memory limits, in a cgroup (version 2) that the user names or that is delegated to us.

Each run gets a child cgroup of its own.
"""

import contextlib
import os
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


def delegated_cgroup(own: Path) -> str | None:
    """Where runs may get cgroups, given the one that this process is in.

    Being able to write is not enough, since root can write to cgroups that systemd manages. And no
    run may escape a limit by lying beside its judge.
    """
    with contextlib.suppress(OSError):
        if _is_delegated(own) and (own / "cgroup.procs").read_text().split() == [str(os.getpid())]:
            # A cgroup that holds a process can hand no controller down, so this one moves.
            (leaf := own / "judge").mkdir(exist_ok=True)
            (leaf / "cgroup.procs").write_text(str(os.getpid()))
            (own / "cgroup.subtree_control").write_text("+memory")
            return str(own)
        limits = (own / name for name in ("memory.max", "cpu.max"))
        is_limited = any(
            path.exists() and not path.read_text().startswith("max") for path in limits
        )
        if _is_delegated(own.parent) and not is_limited:
            return str(own.parent)
    return None


def _is_delegated(group: Path) -> bool:
    """By systemd's mark or the kernel's rule of ownership, but not to a user's own systemd."""
    if not (group / "memory.max").exists() or not os.access(group / "cgroup.procs", os.W_OK):
        return False
    if group.name.startswith("user@"):
        return False
    if {"user.delegate", "trusted.delegate"} & set(os.listxattr(group)):
        return True
    if not (group.parent / "cgroup.procs").exists():  # All that a container sees is its own.
        return not (group / "init.scope").exists()
    return 0 != group.stat().st_uid == os.geteuid() != group.parent.stat().st_uid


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
