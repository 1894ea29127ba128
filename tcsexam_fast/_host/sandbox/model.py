"""What goes into a sandbox and what comes out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tcsexam_fast._base.errors import JudgeError
from tcsexam_fast._base.files import PathLike

Mode = Literal["namespaces", "landlock", "none"]
Ending = Literal[
    "exited",
    "signalled",
    "timeout",
    "memory_limit",
    "output_limit",
    "process_limit",
    "disk_limit",
    "not_executable",
    "serving",
    "no_server",
]
Start = Literal["execute", "serve", "fork"]


class SandboxError(JudgeError):
    """A fault of ours or of the host, never of the program."""


@dataclass(frozen=True)
class Protection:
    """How programs are confined on this host."""

    mode: Mode
    layers: tuple[str, ...] = ()
    memory: Literal["sampled", "cgroup"] = "sampled"
    cgroup: str | None = None
    landlock_abi: int | None = None


@dataclass(frozen=True)
class Limits:
    """Limits on the whole process tree.

    SIGTERM comes at `term_s`, if given, and SIGKILL at `wall_s`. Memory includes temporary files.
    Output is standard output, the output folder and the growth of a kept app together. Each thread
    counts as one of `processes`. Lost time is weighed against the time limit or, where that is a
    pool for many runs, against `fair_s`, this run's part of it.
    """

    wall_s: float
    memory_mb: float
    output_bytes: int
    processes: int
    term_s: float | None = None
    fair_s: float | None = None

    def __post_init__(self) -> None:
        for name in ("wall_s", "memory_mb", "processes", "term_s", "fair_s"):
            value = getattr(self, name)
            if value is not None and not value > 0:
                raise ValueError(f"the limit {name} must be above 0, not {value}")
        if self.output_bytes < 0:
            raise ValueError(f"the limit output_bytes must be 0 or more, not {self.output_bytes}")


@dataclass(frozen=True)
class Layout:
    """What a program sees in the place of the host's system, or beside it. All is read-only.

    An image needs namespaces, and so does a folder that is mounted anywhere but at its own path.
    """

    image: tuple[tuple[str, Path | str], ...] | None = None
    """For each entry at its top, where that lies on the host, or else its target as a link."""
    hidden: tuple[str, ...] = ()
    """Within the image."""
    variables: tuple[tuple[str, str], ...] = ()
    mounts: tuple[tuple[str, Path], ...] = ()
    """From a place in the sandbox to a folder of the host."""
    program_folders: tuple[str, ...] = ()
    """Those that exist come first on PATH."""
    python: tuple[str, ...] = ()
    """An interpreter in the place of the judge's, and then the host's trees that it needs."""
    toolchain: str | None = None
    """A tree of the host that is shown at its own path, and does not travel with a job."""

    @property
    def is_plain(self) -> bool:
        return self.image is None and not (self.mounts or self.python or self.toolchain)


HOST = Layout()


@dataclass(frozen=True)
class Job:
    """One run of a program.

    It starts in a disposable copy of the host folder `app`, or with `keep_app` in that folder
    itself. `stdin` and `stdout` are host files; with `keep_app` and no `stdout`, standard output
    joins standard error. The host file `stderr` gets a copy of that, up to the limit on output.
    `readable` lists further host trees to show, read-only, at their own
    paths, unless the layout has an image. Paths in `argv` and `environment` are as the program sees
    them (`Sandbox.inside`). `watched` lists absolute paths and names of programs, for
    `Usage.sought`.

    A job that starts with "serve" stays as the sandbox's fork server, and ends as "serving". Jobs
    with "fork" are copies of it, get `argv` as their arguments, and must have its view and app.
    """

    argv: Sequence[PathLike]
    environment: Mapping[str, str]
    app: PathLike
    limits: Limits
    keep_app: bool = False
    stdin: PathLike | None = None
    stdout: PathLike | None = None
    stderr: PathLike | None = None
    readable: Sequence[PathLike] = ()
    watched: Sequence[str] = ()
    layout: Layout = HOST
    start: Start = "execute"


@dataclass(frozen=True)
class Usage:
    """How a run ended and what it used.

    `exit_code` and `signal` are the first process's: one of them is set, if the program started.
    `terminated` says that SIGTERM was sent. "disk_limit" is the host's limit and not the job's: the
    program took too much of the disk's room (room.py), and its files are gone.
    """

    ending: Ending
    exit_code: int | None
    signal: int | None
    terminated: bool
    wall_s: float
    cpu_s: float
    peak_mb: float
    stderr_tail: str
    lost_s: float = 0.0
    """The wall time that the program lost because its cores went to others."""
    disturbance: str | None = None
    """Set if a quiet host might have given another result: the cause, with its figure."""
    sought: tuple[str, ...] = ()
    """Those of the job's watched tools that the program looked for."""
    hindering_limit: str | None = None
    """A hard limit of the caller's, such as "ulimit -t 2", that the program may have met."""

    def hindrance(self) -> str | None:
        """What the host lacked, with the remedy. If the program failed, this may be why."""
        if self.sought:
            tools = " and ".join(self.sought)
            return f"it asks for {tools}, which the task promises and this host lacks; supply that"
        if limit := self.hindering_limit:
            return f"it may have met the caller's hard limit `{limit}`; grade without that limit"
        return None


@dataclass(frozen=True)
class Inside:
    """The sandbox's folders as the program sees them.

    Without namespaces a job with `keep_app` starts in its own folder instead of `app`.
    """

    app: Path
    input: Path
    output: Path
    temporary: Path
