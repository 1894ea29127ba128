"""Builds a submission in the sandbox, where no instance is in reach."""

import functools
import itertools
import os
import pickle
import shutil
from dataclasses import dataclass, field, replace
from pathlib import Path

from tcsexam_fast._base import cache, trees
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._host import hardware
from tcsexam_fast._host.cores import PLACE_VARIABLE
from tcsexam_fast._host.executor import HostUnfit
from tcsexam_fast._host.local import LocalExecutor
from tcsexam_fast._host.sandbox import (
    SYSTEM_PATH,
    Job,
    Layout,
    Limits,
    NoRoom,
    Sandbox,
    SandboxError,
    Usage,
    empty_folder,
)
from tcsexam_fast._verify.answers.task import SOURCES, SolverTask

from .compiler import COMPILERS
from .endings import NO_ROOM, hosts_fault
from .languages import CPP, PROGRAM, PYTHON, filled
from .quick_build import QuickBuild, run_logged
from .submission import Submission, copy_into, relocate
from .tools import promised_paths, solvers_view, tools_to_watch, with_toolchain

_BUILD_CORES = 4
_BUILD_MEMORY_MB = 8192
_RESERVED_MB_PER_CORE = 1024
_BUILD_OUTPUT_BYTES = 8 << 30
_SOURCE_OUTPUT_BYTES = 1 << 30
_BUILD_PROCESSES = 1024
# A compiler that finds the disk full removes what it wrote, so some room is free again.
_BUILD_ROOM_BYTES = 64 << 20
_MAX_SOURCES = 1000
_SCRIPT = "build.sh"


@dataclass(frozen=True, slots=True)
class Program:
    """A solver that is ready to run, in a copy of `app`."""

    app: Path
    argv: tuple[str, ...]
    readable: tuple[str, ...]
    environment: dict[str, str]
    watched: tuple[str, ...]
    layout: Layout


@dataclass(frozen=True, slots=True)
class Build:
    outcome: Program | Verdict
    """The program, or else the verdict that every instance gets."""
    log: str = ""
    warning: str | None = None


@dataclass(frozen=True, slots=True)
class BuildReport:
    failure: Verdict | None
    """What every instance gets, if there is no program."""
    log: str = ""
    warning: str | None = None
    size_bytes: int = 0
    """Of the files at the top of its folder."""


@dataclass(frozen=True, slots=True)
class BuildJob:
    """Each host builds the submission once, when the first job of this group needs it there."""

    task: SolverTask
    submission: Submission
    layout: Layout
    limit_s: float | None = None
    """In place of the task's."""
    group: str = field(default_factory=lambda: f"build-{os.urandom(8).hex()}")

    # What is reserved. A folder takes more cores where there are some, and any build more memory.
    cores = 1
    memory_mb = _RESERVED_MB_PER_CORE
    is_sticky = False

    def run(self, host: LocalExecutor) -> BuildReport:
        made = self.on(host)
        if isinstance(made.outcome, Program):
            with os.scandir(made.outcome.app) as files:
                size = sum(file.stat(follow_symlinks=False).st_size for file in files)
            return BuildReport(None, made.log, made.warning, size)
        if made.outcome.status == "judge_failed":
            raise HostUnfit(made.outcome.reason)
        return BuildReport(made.outcome, made.log)

    def failed(self, reason: str) -> BuildReport:
        return BuildReport(Verdict("judge_failed", reason=reason))

    def on(self, host: LocalExecutor) -> Build:
        def make(path: Path) -> None:
            (app := path.with_name("app")).mkdir(exist_ok=True)
            made = build(self, app, host)
            if isinstance(made.outcome, Verdict):
                empty_folder(app)
            path.write_bytes(pickle.dumps(made))

        return _unpickled(cache.made_once(host.shared / f"{self.group}/build", make, host.stop))


@functools.lru_cache(maxsize=64)
def _unpickled(path: Path) -> Build:
    made: Build = pickle.loads(path.read_bytes())
    return made


class _CannotStart(Exception):
    def __init__(self, verdict: Verdict) -> None:
        self.verdict = verdict


def build(order: BuildJob, app: Path, host: LocalExecutor) -> Build:
    """`app` is a folder that the program keeps."""
    task, submission = order.task, order.submission
    layout = with_toolchain(task, order.layout, submission.language)
    order = replace(order, layout=layout)
    is_relocated = submission.kind == "folder" and host.protection.mode != "namespaces"
    try:
        _copy(submission, app, is_relocated)
        values = _placeholders(order, host)
        program = _program(order, app, host, is_relocated, values)
        command = _command(order, app, values)
        if not command:
            return Build(program)
        is_compiled = submission.language is not None and not submission.is_in(PYTHON)
        is_logged = is_compiled and solvers_view(task, layout).has("/bin/sh")
        quick = (
            QuickBuild(command, app, host, layout) if is_logged and submission.is_in(CPP) else None
        )
        run = quick.compile if quick else run_logged if is_logged else Sandbox.run
        if quick and (log := quick.restore()) is not None:
            return Build(program, log)

        limit_s = order.limit_s or task.build.limit_s
        memory_mb = min(max(task.run.memory_mb, _BUILD_MEMORY_MB), hardware.memory_mb())
        output_bytes = _SOURCE_OUTPUT_BYTES if submission.language else _BUILD_OUTPUT_BYTES
        limits = Limits(limit_s, memory_mb, output_bytes, _BUILD_PROCESSES)
        readable = [tree for tree in program.readable if tree != str(app)]
        job = Job(
            command,
            program.environment,
            app,
            limits,
            keep_app=True,
            readable=readable,
            watched=program.watched,
            layout=layout,
        )
        tries = itertools.count()

        def attempt(sandbox: Sandbox) -> tuple[Usage, None]:
            if next(tries):
                _copy(submission, app, is_relocated)
            sandbox.clear()
            usage = run(sandbox, job)
            return usage if _ending(limit_s, usage) else replace(usage, disturbance=None), None

        cores = host.cores_for(_BUILD_CORES if submission.kind == "folder" else 1)
        usage, _ = host.undisturbed(cores, cores * _RESERVED_MB_PER_CORE, attempt)
    except _CannotStart as refusal:
        return Build(refusal.verdict)
    except SandboxError as error:
        return Build(Verdict("judge_failed", reason=str(error)))

    if usage.ending == "disk_limit":
        return Build(NO_ROOM, usage.stderr_tail)
    ending = _ending(limit_s, usage)
    if ending:
        host.require_free_space(_BUILD_ROOM_BYTES)
    failure = None
    if ending and (usage.ending not in ("exited", "signalled") or command[-1] != _SCRIPT):
        failure = f"the build {ending}"
    elif program.argv[0].startswith("./") and not _is_program(app / program.argv[0]):
        name = program.argv[0].removeprefix("./")
        failure = f"the build {ending + ' and ' if ending else ''}left no executable `{name}`"
    if fault := hosts_fault("the build", usage, has_failed=bool(failure or ending)):
        return Build(fault, usage.stderr_tail)
    if failure:
        return Build(Verdict("build_failed", reason=failure), usage.stderr_tail)
    warning = ending and f"the build {ending} but left a `{PROGRAM}`, which may be an old one"
    return Build(program, usage.stderr_tail, warning)


def _placeholders(order: BuildJob, host: LocalExecutor) -> dict[str, str]:
    """For the words of a language's commands. Raises _CannotStart if a tool is missing."""
    language, rules = order.submission.language, order.task.run
    if language is None:
        return {}
    for tool in () if language.name == CPP else language.tools:
        _find_program(order, tool)
    memory_mb = host.memory_for(rules.memory_mb, rules.cores)
    values = order.submission.names() | {"memory_mb": str(memory_mb)}
    if language.name == PYTHON or "{python}" in "".join((*language.build, *language.run)):
        chosen = next(iter(order.layout.python), "python3")
        values["python"] = host.python if order.layout.is_plain else _find_program(order, chosen)
    return values


def _program(
    order: BuildJob, app: Path, host: LocalExecutor, is_relocated: bool, values: dict[str, str]
) -> Program:
    task, submission, mode = order.task, order.submission, host.protection.mode
    argv = tuple(
        filled(submission.language.run, values) if submission.language else [f"./{PROGRAM}"]
    )
    readable = (*host.readable, *promised_paths(task))
    # Unconfined, it may use this package, and must not wait for the cores that it was lent.
    environments = {"namespaces": {"HOME": "/app"}, "none": {PLACE_VARIABLE: str(app)}}
    return Program(
        app,
        argv,
        (*readable, str(app)) if is_relocated else readable,
        environments.get(mode, {}),
        tools_to_watch(task, submission, order.layout, is_traced=mode != "none"),
        order.layout,
    )


def _copy(submission: Submission, app: Path, is_relocated: bool) -> None:
    empty_folder(app)
    try:
        copy_into(submission, app)
        if trees.digest(submission.path) != submission.digest:
            reason = f"{submission.path.name} changed while it was graded; grade it again"
            raise _CannotStart(Verdict("judge_failed", reason=reason))
    except trees.Unfit as error:
        raise _CannotStart(Verdict("build_failed", reason=str(error))) from None
    except NoRoom:
        empty_folder(app)
        raise _CannotStart(NO_ROOM) from None
    if is_relocated:
        relocate(app)


def _command(order: BuildJob, app: Path, values: dict[str, str]) -> list[str]:
    """Empty if there is nothing to build."""
    rules, submission = order.task.build, order.submission
    if submission.kind == "executable":
        return []
    has_tasks_line = submission.is_in(CPP) and rules.method == "command"
    if submission.language and (submission.is_baseline or not has_tasks_line):
        words = filled(submission.language.build, values)
        if words and submission.is_in(CPP):
            words[0] = _find_program(order, *(COMPILERS if words[0] == "g++" else words[:1]))
        return words

    for needed in rules.needs if order.layout.image is None else ():
        _find_program(order, needed)
    if rules.method == "make":
        return [_find_program(order, "make"), f"-j{_BUILD_CORES}"]
    if rules.method == _SCRIPT:
        shell = _find_program(order, "bash")
        if not os.path.lexists(app / _SCRIPT):
            reason = f"the folder has no {_SCRIPT}, which must make an executable `{PROGRAM}`"
            raise _CannotStart(Verdict("build_failed", reason=reason))
        return [shell, _SCRIPT]
    compiler = _find_program(order, rules.command[0])
    # Behind "./", no file name can pass for a flag.
    sources = sorted(f"./{path.name}" for path in app.iterdir() if path.suffix in (".cpp", ".cc"))
    if SOURCES in rules.command and not 0 < len(sources) <= _MAX_SOURCES:
        amount = (
            f"more than {_MAX_SOURCES} .cpp and .cc files" if sources else "no .cpp or .cc file"
        )
        raise _CannotStart(Verdict("build_failed", reason=f"the folder has {amount}"))
    groups = (sources if word == SOURCES else [word] for word in rules.command[1:])
    return [compiler, *(word for group in groups for word in group)]


def _find_program(order: BuildJob, *names: str) -> str:
    """The first of these that a sandboxed program would find."""
    layout = order.layout
    for name in names:
        if layout.is_plain:
            path = shutil.which(name, path=":".join(SYSTEM_PATH))
        else:
            path = solvers_view(order.task, layout).find(name)
        if path:
            return path
    reason = f"this host has no {names[0]} in {', '.join(SYSTEM_PATH)}; install it"
    if os.path.isabs(names[0]):
        reason = f"a solver finds no {names[0]} on this host; install it, or mount it"
    if layout.image is not None:
        reason = f"the image has no {names[0]} on its PATH; use one that has, or mount it"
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
