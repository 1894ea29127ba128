"""What this host can enforce and what it has, found by trying."""

import platform
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tcsexam_fast._base.files import PathLike
from tcsexam_fast._catalogue.find import bundled_ids, find_task
from tcsexam_fast._host.hardware import memory_mb, num_cores, usable_cores
from tcsexam_fast._host.sandbox import (
    CONFINING_MODES,
    Job,
    Limits,
    Protection,
    Sandbox,
    SandboxError,
    choose_protection,
    probe,
    python_runtime,
)
from tcsexam_fast._native import use_avx2
from tcsexam_fast._verify.answers.task import find_solver_task

from .tools import missing_tools

_PROGRAMS = ("python3", "g++", "gcc", "make", "bash")
_LIMITS = Limits(wall_s=60, memory_mb=512, output_bytes=1 << 20, processes=64)
_FIND_PROGRAMS = 'for name; do "$name" --version > /dev/null && echo "$name"; done'


@dataclass(frozen=True)
class Diagnosis:
    """The result of `doctor`."""

    protection: Protection | None
    """What solvers get here, or None if they cannot be confined."""
    problem: str | None
    """Why they cannot, with the remedy."""
    modes: dict[str, str]
    """For each way to confine a solver, "ok" or why it fails here."""
    programs: dict[str, bool]
    """Whether each program that builds commonly need starts inside the sandbox."""
    system: str
    cores: int
    memory_mb: int
    avx2: bool
    missing_tools: dict[str, tuple[str, ...]]
    """For each task that lacks some, the tools that it promises and solvers would not find."""


def doctor(*, cgroup: PathLike | None = None) -> Diagnosis:
    """Try out the sandbox, and say what this host enforces.

    `cgroup` is a cgroup of version 2 to try for exact memory limits.
    """
    protection, problem, programs = None, None, {}
    try:
        chosen = choose_protection(cgroup=cgroup)
        protection, programs = chosen, _programs_inside(chosen)
    except SandboxError as error:
        problem = str(error)
    return Diagnosis(
        protection=protection,
        problem=problem,
        modes=_modes(),
        programs=programs,
        system=f"{platform.system()} {platform.release()} {platform.machine()}",
        cores=num_cores(),
        memory_mb=memory_mb(),
        avx2=use_avx2(),
        missing_tools=_missing_tools(),
    )


def _missing_tools() -> dict[str, tuple[str, ...]]:
    tasks = (find_task(name) for name in sorted(bundled_ids()))
    found = {
        task.id: missing_tools(find_solver_task(task)) for task in tasks if task.instance_files
    }
    return {name: tools for name, tools in found.items() if tools}


def _modes() -> dict[str, str]:
    modes: dict[str, str] = {}
    for mode in CONFINING_MODES:
        try:
            probe(mode)
            modes[mode] = "ok"
        except SandboxError as error:
            modes[mode] = str(error)
    return modes


def _programs_inside(protection: Protection) -> dict[str, bool]:
    with tempfile.TemporaryDirectory(prefix="tcsexam-doctor-") as folder:
        app, found = Path(folder, "app"), Path(folder, "found")
        app.mkdir()
        argv = ["/bin/sh", "-c", _FIND_PROGRAMS, "doctor", *_PROGRAMS]
        with Sandbox(protection, usable_cores(), folder) as sandbox:
            sandbox.run(Job(argv, {}, app, _LIMITS, stdout=found, readable=python_runtime()[1]))
        names = found.read_text().split()
    return {name: name in names for name in _PROGRAMS}
