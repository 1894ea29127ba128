"""What this host can enforce and what it has, found by trying."""

import platform
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.options import CheckOptions, RunOptions
from tcsexam_fast._catalogue.find import bundled_ids, find_task
from tcsexam_fast._catalogue.track import ExamContext, Finding, track_of
from tcsexam_fast._cluster import executor_for
from tcsexam_fast._host.executor import Executor
from tcsexam_fast._host.hardware import memory_mb, num_cores, usable_cores
from tcsexam_fast._host.sandbox import (
    CONFINING_MODES,
    HOST,
    Job,
    Layout,
    Limits,
    Protection,
    Sandbox,
    SandboxError,
    probe,
    python_runtime,
)
from tcsexam_fast._native import use_avx2
from tcsexam_fast._runs.place import Place
from tcsexam_fast._verify.answers.task import SolverTask, find_solver_task
from tcsexam_fast._verify.lean.diagnosis import default_lean

from .environment import environment_of, on_host
from .images import SavedImages
from .tools import missing_tools

_PROGRAMS = ("python3", "g++", "gcc", "make", "bash")
_LIMITS = Limits(wall_s=60, memory_mb=512, output_bytes=1 << 20, processes=64)


@dataclass(frozen=True)
class Diagnosis:
    """The result of `doctor`."""

    protection: Protection | None
    """What solvers get here, or None if they cannot be confined."""
    problem: str | None
    """Why they cannot, with the remedy; or else what failed for the task."""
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
    lean: str = ""
    """Its version and place, or why there is none."""
    findings: tuple[Finding, ...] = ()
    """On the task that was asked about."""


def doctor(
    *,
    task: PathLike | None = None,
    image: PathLike | None = None,
    images: PathLike | None = None,
    mount: Sequence[PathLike] = (),
    instances: PathLike | None = None,
    upstream: PathLike | None = None,
    lean_project: PathLike | None = None,
    time_limit: float | None = None,
    cgroup: PathLike | None = None,
) -> Diagnosis:
    """Try out the sandbox, and say what this host enforces; with `task`, try that task too.

    `cgroup` is a cgroup of version 2 to try for exact memory limits. The others are as in `grade`.
    """
    options = RunOptions(
        image=image,
        images=images,
        mount=mount,
        instances=instances,
        upstream=upstream,
        time_limit=time_limit,
        cgroup=cgroup,
        relocate=True,
    )
    asked = None if task is None else find_task(task, upstream)
    tasks = [find_task(name) for name in sorted(bundled_ids())] if asked is None else [asked]
    solver_tasks = [find_solver_task(each) for each in tasks if each.instance_files]
    protection, problem, programs, findings = None, None, {}, []
    layouts = {each.id: on_host(each).layout for each in solver_tasks}
    try:
        with executor_for(options, None) as executor:
            protection = executor.protection
            layouts = _layouts(solver_tasks, options, executor, is_asked=asked is not None)
            programs = _programs_inside(protection, next(iter(layouts.values()), HOST))
            if asked is not None:
                checking = CheckOptions(upstream=upstream, lean_project=lean_project)
                context = ExamContext(executor, None, options, checking, Place(executor.scratch))
                findings = track_of(asked).diagnose(asked, context)
    except SandboxError as error:
        protection, problem = None, str(error)
    failed = (f"{each.subject}: {each.text}" for each in findings if each.outcome == "failed")
    missing = {t.id: missing_tools(t, layouts[t.id]) for t in solver_tasks if t.id in layouts}
    return Diagnosis(
        protection=protection,
        problem=problem or next(failed, None),
        modes=_modes(),
        programs=programs,
        system=f"{platform.system()} {platform.release()} {platform.machine()}",
        cores=num_cores(),
        memory_mb=memory_mb(),
        avx2=use_avx2(),
        missing_tools={name: tools for name, tools in missing.items() if tools},
        lean=default_lean(),
        findings=tuple(findings),
    )


def _layouts(
    tasks: list[SolverTask], options: RunOptions, executor: Executor, is_asked: bool
) -> dict[str, Layout]:
    """Of a folder of images, only the tasks that have one are looked at."""
    if options.images is not None and not is_asked:
        saved = SavedImages(options.images, executor.stop)
        tasks = [task for task in tasks if saved.of_task(task.id)]
    return {task.id: environment_of(task, options, executor, list).layout for task in tasks}


def _modes() -> dict[str, str]:
    modes: dict[str, str] = {}
    for mode in CONFINING_MODES:
        try:
            probe(mode)
            modes[mode] = "ok"
        except SandboxError as error:
            modes[mode] = str(error)
    return modes


def _programs_inside(protection: Protection, layout: Layout) -> dict[str, bool]:
    with tempfile.TemporaryDirectory(prefix="tcsexam-doctor-") as folder:
        (app := Path(folder, "app")).mkdir()
        job = Job((), {}, app, _LIMITS, readable=python_runtime()[1], layout=layout)
        with Sandbox(protection, usable_cores(), folder) as sandbox:
            usages = {
                name: sandbox.run(replace(job, argv=[name, "--version"])) for name in _PROGRAMS
            }
    return {name: usage.exit_code == 0 for name, usage in usages.items()}
