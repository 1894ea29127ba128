"""A sandbox: one launcher, its folders, and the runs that it makes one after another."""

import dataclasses
import math
import os
import stat
import tempfile
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Self, cast

from tcsexam_fast._base.files import PathLike
from tcsexam_fast._host.hardware import MEGABYTE
from tcsexam_fast._host.quota import throttle_files
from tcsexam_fast._native import Cancelled

from .cgroup import RunCgroup
from .channel import Channel, encode
from .copy import WorkingCopy
from .disturbance import OUT_OF_MEMORY, OomCounter, lost_time
from .files import SANDBOX_PREFIX, empty_folder, remove_tree
from .model import Ending, Inside, Job, Layout, Limits, Protection, SandboxError, Usage
from .room import QUOTA_BYTES, NoRoom
from .view import View, lies_within

_NAMESPACE_PATHS = Inside(Path("/app"), Path("/sandbox/in"), Path("/sandbox/out"), Path("/tmp"))
_OVERLAY_FAULT = "cannot mount an overlay"
_LARGEST_BYTES = 1 << 50  # Stands for any larger limit.


class Sandbox:
    """Runs jobs on the given cores, one at a time. Only `cancel` may come from another thread.

    The caller puts an instance in `input_dir`, which programs can only read, and finds what they
    wrote in `output_dir`. Both lie in a private folder under `scratch`, which `close` removes.
    """

    def __init__(self, protection: Protection, cores: Iterable[int], scratch: PathLike) -> None:
        self.protection = protection
        self.cores = tuple(cores)
        try:
            os.makedirs(scratch, exist_ok=True)
            self._folder = Path(tempfile.mkdtemp(prefix=SANDBOX_PREFIX, dir=scratch)).resolve()
            for name in ("app", "in", "out", "tmp", "common", "stage"):
                (self._folder / name).mkdir()
        except OSError as error:
            raise SandboxError(f"cannot use {scratch} for scratch files: {error}") from error
        self.input_dir = self._folder / "in"
        self.output_dir = self._folder / "out"
        self._has_namespaces = protection.mode == "namespaces"
        self._on_host = Inside(
            self._folder / "app", self.input_dir, self.output_dir, self._folder / "tmp"
        )
        self.inside = _NAMESPACE_PATHS if self._has_namespaces else self._on_host
        self._copy = WorkingCopy(self._on_host.app)
        self._may_overlay = self._has_namespaces
        self._views: dict[object, tuple[bytes, dict[str, str]]] = {}
        self._last_app: tuple[object, str] = (None, "")
        self._oom_kills = OomCounter()
        self._channel: Channel | None = None
        self._cancelled = False
        self._lock = threading.RLock()  # Guards the two fields above against `cancel`.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """End the launcher and remove the folders."""
        self.cancel()
        self._stop_launcher()
        remove_tree(self._folder)

    def cancel(self) -> None:
        """Kill the current run, if any. It and every later `run` raise Cancelled."""
        with self._lock:
            self._cancelled = True
            if self._channel:
                self._channel.hang_up()

    def clear(self) -> None:
        """Empty `input_dir` and `output_dir`."""
        try:
            empty_folder(self.input_dir)
            empty_folder(self.output_dir)
        except OSError as error:
            raise SandboxError(f"cannot empty the sandbox's folders: {error}") from error

    def run(self, job: Job) -> Usage:
        """Run a job, and return when every process of it is dead."""
        if not job.argv:
            raise ValueError("a job needs a program to run")
        try:
            if self.protection.cgroup is None or job.start == "serve":
                return self._launch(job, cgroup=None)
            return self._launch_in_cgroup(job, self.protection.cgroup)
        except (OSError, SandboxError) as error:
            if self._cancelled:
                raise Cancelled("cancelled") from None
            if isinstance(error, OSError):
                raise SandboxError(f"cannot prepare or clean up a run: {error}") from error
            if not (self._may_overlay and str(error).startswith(_OVERLAY_FAULT)):
                raise
        self._may_overlay = False  # Not every file system can lie under an overlay.
        return self.run(job)

    def _launch_in_cgroup(self, job: Job, parent: str) -> Usage:
        with RunCgroup(parent, _memory_bytes(job.limits)) as cgroup:
            usage = self._launch(job, cgroup.path)
            killer = cgroup.killed_by()
            if killer == "limit":
                usage = dataclasses.replace(usage, ending="memory_limit")
            elif killer == "host":
                usage = dataclasses.replace(usage, disturbance=OUT_OF_MEMORY)
            if (peak_bytes := cgroup.peak_bytes()) is not None:
                usage = dataclasses.replace(usage, peak_mb=peak_bytes / MEGABYTE)
            return usage

    def _launch(self, job: Job, cgroup: Path | None) -> Usage:
        view, variables = self._view_for(tuple(job.readable), job.layout)
        try:
            fields = [*self._app_fields(job), *self._stream_fields(job), *_limit_fields(job.limits)]
        except NoRoom:
            self._give_room_back(job)
            return Usage("disk_limit", None, None, False, 0.0, 0.0, 0.0, "")
        fields += [("argument", os.fspath(argument)) for argument in job.argv]
        fields += [("variable", f"{k}={v}") for k, v in {**variables, **job.environment}.items()]
        fields += [("watched", tool) for tool in job.watched]
        fields += [("cgroup", cgroup or ""), ("start", job.start)]
        if job.start != "execute":  # A fork server is lent to whichever cores need it.
            fields += [("core", core) for core in self.cores]
        message = encode(fields) + view
        self._oom_kills.mark()
        try:
            report = self._launcher().ask(message)
        except BaseException:  # Also Ctrl-C: the program must not outlive this call.
            self._stop_launcher()
            self._copy.distrust()
            raise
        finally:
            if not self._has_namespaces and self._folder.exists():
                empty_folder(self._on_host.temporary)
                empty_folder(self._folder / "common")
        if report["copy_is_suspect"] == "1":
            self._copy.distrust()
        if report["crowds_disk"] == "1":
            self._give_room_back(job)
        # Nothing is traced without a sandbox, so there any tool may have been looked for.
        sought = job.watched if self.protection.mode == "none" else report["sought"].splitlines()
        return _usage(report, self._disturbance(job, report, cgroup), tuple(sought))

    def _disturbance(self, job: Job, report: dict[str, str], cgroup: Path | None) -> str | None:
        # A run's own cgroup keeps its own count. A program over its limit has failed on any host.
        is_suspect = report["killed_unasked"] == "1" and cgroup is None
        if is_suspect and self._oom_kills.has_risen() and report["ending"] != "memory_limit":
            return OUT_OF_MEMORY
        limit_s = min(job.limits.wall_s, job.limits.term_s or math.inf)
        if job.limits.fair_s is not None:
            limit_s = min(limit_s, max(job.limits.fair_s, float(report["wall_s"])))
        return lost_time(float(report["lost_s"]), limit_s)

    def _give_room_back(self, job: Job) -> None:
        """Standard output stays, as an empty file."""
        self._copy.distrust()
        for folder in (self.output_dir, job.app if job.keep_app else self._on_host.app):
            empty_folder(folder)
        if job.stdout is not None:
            Path(job.stdout).write_bytes(b"")

    def _view_for(
        self, readable: tuple[PathLike, ...], layout: Layout
    ) -> tuple[bytes, dict[str, str]]:
        """The encoded view of the host's files, and the environment that goes with it."""
        if known := self._views.get((readable, layout)):
            return known
        view = View(readable, layout)
        if self.protection.mode != "none" and view.shows(str(self._folder)):
            raise SandboxError(
                f"the scratch folder {self._folder.parent} lies where every program can read "
                "it; choose another"
            )
        steps = view.mount_steps() if self._has_namespaces else view.landlock_steps()
        home = str(self.inside.temporary)
        variables = {"LANG": "C.UTF-8", **view.environment(), "HOME": home, "TMPDIR": home}
        return self._views.setdefault((readable, layout), (encode(steps), variables))

    def _app_fields(self, job: Job) -> list[tuple[str, object]]:
        status = os.stat(job.app)
        if self._last_app[0] != (key := (job.app, status.st_dev, status.st_ino)):
            self._last_app = key, os.path.realpath(job.app)
        app = self._last_app[1]
        if not stat.S_ISDIR(status.st_mode):
            raise SandboxError(f"{app} is not a folder")
        if lies_within(str(self._folder), app):
            raise SandboxError(f"the program's folder {app} contains the sandbox's scratch folder")
        if job.keep_app:
            _require_executable_mount(app)
            return [("app", app), ("app_use", "keep")]
        # An overlay keeps owners, and the program could not write to another user's files.
        if self._may_overlay and (status.st_uid, status.st_gid) == (os.geteuid(), os.getegid()):
            return [("app", app), ("app_use", "overlay")]
        _require_executable_mount(self._folder)
        self._copy.restore(app)
        return [("app", self._on_host.app), ("app_use", "copy")]

    def _stream_fields(self, job: Job) -> Iterator[tuple[str, object]]:
        if job.stdin is not None:
            yield ("stdin", os.path.abspath(job.stdin))
        if job.stdout is not None:
            stdout = os.path.abspath(job.stdout)
            if os.path.dirname(stdout) == str(self.output_dir):
                remove_tree(stdout)  # An earlier run may have left a pipe or a link there.
            yield ("stdout", stdout)
        if job.stderr is not None:
            yield ("stderr", os.path.abspath(job.stderr))

    def _launcher(self) -> Channel:
        with self._lock:
            if self._cancelled:
                raise Cancelled("cancelled")
            if self._channel:
                return self._channel
            channel = self._channel = Channel()
        fields = [
            ("mode", self.protection.mode),
            ("landlock_abi", self.protection.landlock_abi or 0),
            ("input", self.input_dir),
            ("output", self.output_dir),
            ("stage", self._folder / "stage"),
            ("temporary", self._on_host.temporary),
            ("stand_in", self._folder / "common"),
            *(("core", core) for core in self.cores),
            *(("throttle_file", path) for path in throttle_files()),
        ]
        channel.ask(encode(fields))
        return channel

    def _stop_launcher(self) -> None:
        with self._lock:
            channel, self._channel = self._channel, None
        if channel:
            channel.close()


def _require_executable_mount(folder: PathLike) -> None:
    if os.statvfs(folder).f_flag & os.ST_NOEXEC:
        raise SandboxError(
            f"no program can run from {folder}, which is mounted noexec; use another file system"
        )


def _memory_bytes(limits: Limits) -> int:
    return int(min(limits.memory_mb * MEGABYTE, _LARGEST_BYTES))


def _limit_fields(limits: Limits) -> list[tuple[str, object]]:
    return [
        ("wall_s", float(limits.wall_s)),
        ("term_s", float(limits.term_s or math.inf)),
        ("memory_bytes", _memory_bytes(limits)),
        ("output_bytes", int(min(limits.output_bytes, _LARGEST_BYTES))),
        ("disk_quota_bytes", QUOTA_BYTES),
        ("processes", limits.processes),
    ]


def _usage(report: dict[str, str], disturbance: str | None, sought: tuple[str, ...]) -> Usage:
    status = int(report["wait_status"])
    ran = report["ending"] != "not_executable"
    return Usage(
        ending=cast(Ending, report["ending"]),
        exit_code=os.WEXITSTATUS(status) if ran and os.WIFEXITED(status) else None,
        signal=os.WTERMSIG(status) if ran and os.WIFSIGNALED(status) else None,
        terminated=report["terminated"] == "1",
        wall_s=float(report["wall_s"]),
        cpu_s=float(report["cpu_s"]),
        peak_mb=int(report["peak_bytes"]) / MEGABYTE,
        stderr_tail=report["error_tail"],
        lost_s=float(report["lost_s"]),
        disturbance=disturbance,
        sought=sought,
        hindering_limit=report["hindering_limit"] or None,
    )
