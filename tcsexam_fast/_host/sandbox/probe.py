"""Finds the strongest protection that this host gives, by trying it on a real program."""

import contextlib
import dataclasses
import functools
import os
import tempfile
from pathlib import Path

from tcsexam_fast._base import forks
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._host.hardware import usable_cores
from tcsexam_fast._host.quota import own_cgroup

from .cgroup import delegated_cgroup, require_memory_controller
from .channel import landlock_abi
from .model import Job, Limits, Mode, Protection, SandboxError
from .session import Sandbox

MODE_VARIABLE = "TCSEXAM_SANDBOX"
CONFINING_MODES: tuple[Mode, ...] = ("namespaces", "landlock")
REMEDY = (
    "Allow user namespaces (Linux 5.12 or later) or enable Landlock (Linux 5.13 or later), and "
    "allow a process to trace its children; or, for solvers that you trust, pass --no-sandbox."
)

_NAMESPACE_LAYERS = tuple(
    f"{kind} namespace" for kind in ("user", "PID", "mount", "network", "IPC", "UTS")
)
_COMMON_LAYERS = ("seccomp", "ptrace", "no capabilities")
_TRIAL_LIMITS = Limits(wall_s=60, memory_mb=64, output_bytes=1024, processes=8)
# Says that it ran, and then each way in which it is not confined.
_TRIAL_SCRIPT = """
echo ran > trial && read word < trial && echo "$word"
read word < "$1" && echo "it read a file outside"
echo word >> "$1" && echo "it wrote to a file outside"
[ "$2" != $$ ] && kill -0 "$2" && echo "it could signal the judge"
exit 0
"""


def choose_protection(no_sandbox: bool = False, cgroup: PathLike | None = None) -> Protection:
    """Return the strongest protection that works here, or raise SandboxError with the remedy.

    `cgroup` is a cgroup of version 2 in which runs may make their own; by default, one that is
    delegated to this process.
    """
    protection = Protection("none") if no_sandbox else _strongest()
    if cgroup is not None:
        return _with_cgroup(protection, os.path.abspath(cgroup))
    return _with_delegated_cgroup(protection)


@functools.cache
def _with_delegated_cgroup(protection: Protection) -> Protection:
    if (own := own_cgroup()) and (parent := delegated_cgroup(Path(own))):
        with contextlib.suppress(SandboxError):
            return _with_cgroup(protection, parent)
    return protection


def _with_cgroup(protection: Protection, parent: str) -> Protection:
    require_memory_controller(parent)
    protection = dataclasses.replace(protection, memory="cgroup", cgroup=parent)
    _try_out(protection)
    return protection


def allowed_modes() -> tuple[Mode, ...]:
    """The modes that the environment leaves to choose from, strongest first."""
    forced = os.environ.get(MODE_VARIABLE, "").strip()
    modes = tuple(mode for mode in CONFINING_MODES if forced.lower() in ("", mode))
    if not modes:
        raise SandboxError(f"{MODE_VARIABLE} is {forced!r}; wanted 'namespaces' or 'landlock'")
    return modes


def _strongest() -> Protection:
    reasons = []
    for mode in allowed_modes():
        try:
            return probe(mode)
        except SandboxError as error:
            reasons.append(f"{mode}: {error}")
    raise SandboxError(f"this host cannot confine a submission ({'; '.join(reasons)}). {REMEDY}")


@functools.cache
def probe(mode: Mode) -> Protection:
    """Return the protection of a confining mode, or raise SandboxError saying why it fails."""
    if mode == "namespaces":
        protection = Protection(mode, (*_NAMESPACE_LAYERS, *_COMMON_LAYERS))
    elif abi := landlock_abi():
        protection = Protection(mode, ("Landlock", *_COMMON_LAYERS), landlock_abi=abi)
    else:
        raise SandboxError("the kernel has no Landlock, or it is switched off")
    _try_out(protection)
    return protection


def _try_out(protection: Protection) -> None:
    try:
        said = _run_trial(protection)
    except OSError as error:
        raise SandboxError(f"cannot make temporary files: {error}") from error
    if protection.mode != "none" and said != ["ran"]:
        raise SandboxError(f"a trial program was not confined: {', '.join(said[1:])}")


@forks.held_off()  # At its exit, a child would remove the temporary folder.
def _run_trial(protection: Protection) -> list[str]:
    with tempfile.TemporaryDirectory(prefix="tcsexam-trial-") as folder:
        app = Path(folder, "app")
        app.mkdir()
        sentinel = Path(folder, "sentinel")
        sentinel.write_text("word\n")
        with Sandbox(protection, usable_cores(), folder) as sandbox:
            answer = sandbox.output_dir / "answer"
            argv = ["/bin/sh", "-c", _TRIAL_SCRIPT, "trial", str(sentinel), str(os.getpid())]
            usage = sandbox.run(Job(argv, {}, app, _TRIAL_LIMITS, stdout=answer))
            said = answer.read_text().splitlines()
    if usage.exit_code != 0 or said[:1] != ["ran"]:
        raise SandboxError(f"a trial program failed ({usage.ending}): {usage.stderr_tail.strip()}")
    return said
