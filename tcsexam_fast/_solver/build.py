"""Builds a submission in the sandbox, where no instance is in reach."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from tcsexam_fast._base.trees import Unfit
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._host import hardware
from tcsexam_fast._host.cores import PLACE_VARIABLE
from tcsexam_fast._host.machine import Machine
from tcsexam_fast._host.sandbox import (
    SYSTEM_PATH,
    Job,
    Limits,
    NoRoom,
    SandboxError,
    Usage,
    empty_folder,
)
from tcsexam_fast._verify.answers.task import SOURCES, SolverTask

from .compiler import COMPILERS
from .endings import NO_ROOM
from .includes import Headers
from .quick_build import QuickBuild
from .submission import FILE_OF_KIND, PROGRAM, Submission, copy_into, relocate

_BUILD_CORES = 4
_BUILD_MEMORY_MB = 8192
_BUILD_OUTPUT_BYTES = 8 << 30
_SOURCE_OUTPUT_BYTES = 1 << 30
_BUILD_PROCESSES = 1024
# A compiler that finds the disk full removes what it wrote, so some room is free again.
_BUILD_ROOM_BYTES = 64 << 20
COMPILER_FLAGS = ("-O2", "-std=c++20", "-pthread")
_MOST_SOURCES = 1000
_SCRIPT = "build.sh"


@dataclass(frozen=True, slots=True)
class Program:
    """A solver that is ready to run, in a copy of `app`."""

    app: Path
    argv: tuple[str, ...]
    readable: tuple[str, ...]
    environment: dict[str, str]


@dataclass(frozen=True, slots=True)
class Build:
    outcome: Program | Verdict
    """The program, or else the verdict that every instance gets."""
    log: str = ""
    warning: str | None = None


class _CannotStart(Exception):
    def __init__(self, verdict: Verdict) -> None:
        self.verdict = verdict


def build(
    task: SolverTask,
    submission: Submission,
    app: Path,
    machine: Machine,
    limit_s: float | None = None,
    coming: dict[str, Headers] | None = None,
) -> Build:
    """`app` is an empty folder, which the program keeps. `limit_s` replaces the task's.

    `coming` holds the leading headers of the sources that the caller has yet to build, by digest.
    """
    program = _program(submission, app, machine)
    try:
        _copy(submission, app, str(app) in program.readable)
        command = _command(task, submission, app, machine.python)
    except _CannotStart as refusal:
        return Build(refusal.verdict)
    if command is None:
        return Build(program)
    quick = QuickBuild(command, app, machine) if submission.kind == "c++" else None
    if quick and (log := quick.restore()) is not None:
        return Build(program, log)

    limit_s = limit_s or task.build.limit_s
    memory_mb = min(max(task.run.memory_mb, _BUILD_MEMORY_MB), hardware.memory_mb())
    output_bytes = _SOURCE_OUTPUT_BYTES if quick else _BUILD_OUTPUT_BYTES
    limits = Limits(limit_s, memory_mb, output_bytes, _BUILD_PROCESSES)
    job = Job(command, program.environment, app, limits, keep_app=True, readable=machine.readable)
    try:
        with machine.lease(_BUILD_CORES if submission.kind == "folder" else 1) as sandbox:
            sandbox.clear()
            usage = quick.compile(sandbox, job, coming or {}) if quick else sandbox.run(job)
    except SandboxError as error:
        return Build(Verdict("judge_failed", reason=str(error)))

    if usage.ending == "disk_limit":
        return Build(NO_ROOM, usage.stderr_tail)
    ending = _ending(limit_s, usage)
    if ending:
        machine.require_free_space(_BUILD_ROOM_BYTES)
    if ending and (usage.ending not in ("exited", "signalled") or command[-1] != _SCRIPT):
        return Build(Verdict("build_failed", reason=f"the build {ending}"), usage.stderr_tail)
    if submission.kind != "python" and not _is_program(app / PROGRAM):
        reason = f"the build {ending + ' and ' if ending else ''}left no executable `{PROGRAM}`"
        return Build(Verdict("build_failed", reason=reason), usage.stderr_tail)
    warning = ending and f"the build {ending} but left a `{PROGRAM}`, which may be an old one"
    return Build(program, usage.stderr_tail, warning)


def _program(submission: Submission, app: Path, machine: Machine) -> Program:
    mode = machine.protection.mode
    is_relocated = submission.kind == "folder" and mode != "namespaces"
    # Unconfined, it may use this package, and must not wait for the cores that it was lent.
    environments = {"namespaces": {"HOME": "/app"}, "none": {PLACE_VARIABLE: str(app)}}
    return Program(
        app,
        (machine.python, FILE_OF_KIND["python"])
        if submission.kind == "python"
        else (f"./{PROGRAM}",),
        (*machine.readable, str(app)) if is_relocated else machine.readable,
        environments.get(mode, {}),
    )


def _copy(submission: Submission, app: Path, is_relocated: bool) -> None:
    try:
        copy_into(submission, app)
    except Unfit as error:
        raise _CannotStart(Verdict("build_failed", reason=str(error))) from None
    except NoRoom:
        empty_folder(app)
        raise _CannotStart(NO_ROOM) from None
    if is_relocated:
        relocate(app)


def _command(task: SolverTask, submission: Submission, app: Path, python: str) -> list[str] | None:
    rules = task.build
    if submission.kind == "executable":
        return None
    if submission.kind == "python":
        return [python, "-S", "-m", "py_compile", FILE_OF_KIND["python"]]
    if submission.kind == "c++" and (rules.method != "command" or submission.is_baseline):
        return [_find_program(*COMPILERS), *COMPILER_FLAGS, "-o", PROGRAM, FILE_OF_KIND["c++"]]

    for needed in rules.needs:
        _find_program(needed)
    if rules.method == "make":
        return [_find_program("make"), f"-j{_BUILD_CORES}"]
    if rules.method == _SCRIPT:
        shell = _find_program("bash")
        if not os.path.lexists(app / _SCRIPT):
            reason = f"the folder has no {_SCRIPT}, which must make an executable `{PROGRAM}`"
            raise _CannotStart(Verdict("build_failed", reason=reason))
        return [shell, _SCRIPT]
    compiler = _find_program(rules.command[0])
    # Behind "./", no file name can pass for a flag.
    sources = sorted(f"./{path.name}" for path in app.iterdir() if path.suffix in (".cpp", ".cc"))
    if SOURCES in rules.command and not 0 < len(sources) <= _MOST_SOURCES:
        amount = (
            f"more than {_MOST_SOURCES} .cpp and .cc files" if sources else "no .cpp or .cc file"
        )
        raise _CannotStart(Verdict("build_failed", reason=f"the folder has {amount}"))
    groups = (sources if word == SOURCES else [word] for word in rules.command[1:])
    return [compiler, *(word for group in groups for word in group)]


def _find_program(*names: str) -> str:
    """The first of these that a sandboxed program would find."""
    for name in names:
        if path := shutil.which(name, path=":".join(SYSTEM_PATH)):
            return path
    reason = f"this host has no {names[0]} in {', '.join(SYSTEM_PATH)}; install it"
    raise _CannotStart(Verdict("judge_failed", reason=reason))


def _ending(limit_s: float, usage: Usage) -> str | None:
    """What went wrong, to follow the words "the build"."""
    if usage.ending == "exited":
        return f"exited with code {usage.exit_code}" if usage.exit_code else None
    if usage.ending == "signalled":
        return f"was killed by signal {usage.signal}"
    if usage.ending == "timeout":
        return f"took more than {limit_s:g} s"
    if usage.ending == "not_executable":
        return "could not start"
    return f"passed its {usage.ending.replace('_', ' ')}"


def _is_program(path: Path) -> bool:
    """A link may lead somewhere that exists only inside the sandbox, so running it must tell."""
    return path.is_symlink() or (path.is_file() and os.access(path, os.X_OK))
