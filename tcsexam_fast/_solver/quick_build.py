"""Builds one C++ source with the help of the caches, to the same effect as the plain command."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from tcsexam_fast import __version__
from tcsexam_fast._base import cache, digests, forks
from tcsexam_fast._host.local import LocalExecutor
from tcsexam_fast._host.sandbox import Job, Layout, Sandbox, SandboxError, Usage, open_answer

from . import precompiled
from .compiler import LIST_DEPENDENCIES, Compiler
from .compiler_errors import first_errors
from .languages import PROGRAM
from .precompiled import Precompiled

_SOURCE = f"{PROGRAM}.cpp"
_MAX_SOURCE_BYTES = 4 << 20
_MAX_PROGRAM_BYTES = 4 << 20
# These bring in the clock, or files that the compiler does not list.
_UNREPEATABLE = re.compile(rb"__DATE__|__TIME|__has_include|\.incbin|\.include")
_JOIN_STREAMS = ("/bin/sh", "-c", 'exec "$@" 2>&1', "sh")
_READ_LOG_BYTES = 4 << 20
_LOG_LETTERS = 4096
_PRECOMPILING_LIMIT_S = 300


class _Cached(msgspec.Struct):
    program: bytes
    log: str
    headers: Sequence[str]
    """The files whose change would outdate the program."""
    stamp: str


class QuickBuild:
    def __init__(
        self, command: Sequence[str], app: Path, host: LocalExecutor, layout: Layout
    ) -> None:
        """The caches know only the host's own compiler and headers."""
        self._app = app
        self._host = host
        may_cache = layout.is_plain and (app / _SOURCE).stat().st_size <= _MAX_SOURCE_BYTES
        self._compiler = Compiler.of_command(command, _SOURCE, PROGRAM) if may_cache else None
        self._source = (app / _SOURCE).read_bytes() if self._compiler else b""
        self._digest = digests.of_file(app / _SOURCE)
        self._key = None
        if self._compiler and not _UNREPEATABLE.search(self._source):
            conditions = (__version__, self._compiler.identity, host.protection.mode)
            self._key = digests.of_values(conditions, command, self._digest)

    def restore(self) -> str | None:
        """The build log, if the program could be taken from the cache."""
        entry = cache.get(_Cached, [self._key]).get(self._key) if self._key else None
        if entry is None or entry.stamp != digests.of_installed(entry.headers):
            return None
        with forks.held_off():
            (self._app / PROGRAM).write_bytes(entry.program)
        (self._app / PROGRAM).chmod(0o755)
        return entry.log

    def compile(self, sandbox: Sandbox, job: Job) -> Usage:
        """`job` is the plain build."""
        compiler = self._compiler
        if not compiler:
            return run_logged(sandbox, job)
        if not (headers := precompiled.leading_headers(self._source)):
            return self._compile(compiler, sandbox, job, None)

        def precompile(command: Sequence[str], folder: Path) -> bool:
            limits = replace(job.limits, wall_s=_PRECOMPILING_LIMIT_S)
            return _succeeded(sandbox.run(replace(job, argv=command, app=folder, limits=limits)))

        ahead = None
        with suppress(SandboxError):  # If it lasts, the plain build meets it again.
            if ahead := precompiled.find(compiler, self._digest, headers, self._host, precompile):
                usage = self._compile(compiler, sandbox, job, ahead)
                if _succeeded(usage) or usage.ending in ("timeout", "disk_limit"):
                    return usage
        # Only the plain command may fail a source: another process may have evicted the header.
        usage = self._compile(compiler, sandbox, job, None)
        if ahead and _succeeded(usage):
            precompiled.discard(ahead.header.parent)
        return usage

    def _compile(
        self, compiler: Compiler, sandbox: Sandbox, job: Job, ahead: Precompiled | None
    ) -> Usage:
        command, own, readable = [*job.argv, *LIST_DEPENDENCIES], [_SOURCE], [*job.readable]
        if ahead:
            command += ["-include", ahead.header]
            own.append(str(ahead.header))
            readable.append(ahead.header.parents[1])
        usage = run_logged(sandbox, replace(job, argv=command, readable=readable))
        headers = compiler.take_dependencies(self._app, own)
        if self._key and headers is not None and _succeeded(usage):
            headers += ahead.dependencies if ahead else ()
            if (path := self._app / PROGRAM).stat().st_size <= _MAX_PROGRAM_BYTES:
                stamp = digests.of_installed(headers)
                entry = _Cached(path.read_bytes(), usage.stderr_tail, headers, stamp)
                cache.put({self._key: entry})
        return usage


def run_logged(sandbox: Sandbox, job: Job) -> Usage:
    """A run keeps only the end of standard error, where a compiler's first errors are not."""
    path = sandbox.output_dir / "build.log"
    usage = sandbox.run(replace(job, argv=[*_JOIN_STREAMS, *job.argv], stdout=path))
    with open(open_answer(path), "rb") as file:
        log = file.read(_READ_LOG_BYTES).replace(b"\0", b"").decode(errors="replace")
    if len(log) > _LOG_LETTERS:
        log = first_errors(log)[:_LOG_LETTERS]
    return replace(usage, stderr_tail=log or usage.stderr_tail)


def _succeeded(usage: Usage) -> bool:
    return usage.ending == "exited" and usage.exit_code == 0
