"""The process that `workers.py` starts. It imports nothing of the package, so it starts quickly.

A request is a pickle of a function's name, its arguments and its limits. The first has no name,
and says what to import. A reply is its length, and a pickle of the result, the fault if there was
one, and whether this process is no longer fit to be kept.
"""

import fcntl
import os
import pickle
import resource
import select
import signal
import sys
from importlib.machinery import (
    EXTENSION_SUFFIXES,
    ExtensionFileLoader,
    FileFinder,
    SourceFileLoader,
    SourcelessFileLoader,
)
from importlib.util import module_from_spec, spec_from_file_location
from types import CodeType, ModuleType
from typing import Any

MAX_RESIDENT_BYTES = 2 << 30
MAX_FAULT_LETTERS = 1000
LENGTH_BYTES = 8


class UncachedLoader(SourceFileLoader):
    """Cached bytecode would litter a task's folder, and misses an edit within the same second."""

    def get_code(self, fullname: str) -> CodeType:
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)


class Host:
    """Holds the imported files, and calls their functions."""

    def __init__(self) -> None:
        self.folder = self.name = ""
        self.scripts: list[ModuleType] = []

    def start(self, search_path: list[str], program: str, script: str | None) -> None:
        self.folder, self.name = os.path.split(script or program)
        sys.path[:] = search_path
        self.program = import_file("_tcsexam_program", program)
        if script:
            sys.path.insert(0, self.folder)
            sys.path_hooks.insert(0, self.finder)
            sys.path_importer_cache.clear()
            name = self.name.removesuffix(".py")
            self.scripts = [import_file(f"_{name}" if name in sys.modules else name, script)]
            if os.path.isdir(os.environ.get("NUMBA_CACHE_DIR") or f"{self.folder}/__pycache__"):
                sys.modules[released_name(script)] = self.scripts[0]

    def finder(self, path: str) -> FileFinder:
        if not (path + "/").startswith(self.folder + "/") or "site-packages" in path:
            raise ImportError
        others = (ExtensionFileLoader, EXTENSION_SUFFIXES), (SourcelessFileLoader, [".pyc"])
        return FileFinder(path, (UncachedLoader, [".py"]), *others)

    def call(self, function: str, arguments: tuple[Any, ...]) -> object:
        if not function:
            self.start(*arguments)
            return None
        return getattr(self.program, function)(*self.scripts, *arguments)

    def describe(self, error: BaseException) -> str:
        """What went wrong, and on which line of the task's files. It names no folder."""
        places, frame = [], error.__traceback__
        while frame:
            places.append((frame.tb_frame.f_code.co_filename, frame.tb_lineno))
            frame = frame.tb_next
        what = repr(error)
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno or 0))
            what = f"{type(error).__name__}({error.msg!r})"
        inside = self.folder + "/"
        lines = [f"{file}, line {line}" for file, line in places if file.startswith(inside)]
        place = lines[-1] if lines else self.name
        return f"{place}: {what}".replace(inside, "")[:MAX_FAULT_LETTERS]


def released_name(script: str) -> str:
    """Numba's caches on disk refer to a module by its name, which in release 0.1.0 was this."""
    import hashlib

    return "_tcsexam_script_" + hashlib.sha256(os.fsencode(script)).hexdigest()[:16]


def import_file(name: str, path: str) -> ModuleType:
    spec = spec_from_file_location(name, path, loader=UncachedLoader(name, path))
    assert spec and spec.loader
    module = sys.modules[name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def set_limit(kind: int, wanted: int) -> None:
    hard = resource.getrlimit(kind)[1]
    soft = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    resource.setrlimit(kind, (soft, hard))


def memory_bytes() -> tuple[int, int]:
    """What is resident, and what counts towards RLIMIT_DATA."""
    with open("/proc/self/statm", "rb", buffering=0) as file:
        pages = file.read(256).split()
    return int(pages[1]) * resource.getpagesize(), int(pages[5]) * resource.getpagesize()


def prepare(channel: int, lifeline: int) -> None:
    """Die when the lifeline closes or the time is up, whatever the parent did with the signals."""
    fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    closed = select.poll()
    closed.register(lifeline, select.POLLIN)
    if closed.poll(0):
        sys.exit()
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGPROF])
    set_limit(resource.RLIMIT_CORE, 0)
    os.set_inheritable(channel, False)
    if sys.stderr:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())


def main(channel: int, lifeline: int) -> None:
    prepare(channel, lifeline)
    host, pid = Host(), os.getpid()
    with open(channel, "rb", closefd=False) as requests, open(channel, "wb") as replies:
        while requests.peek(1):
            function, arguments, seconds, memory_mb = pickle.load(requests)
            set_limit(resource.RLIMIT_DATA, memory_bytes()[1] + (memory_mb << 20))
            signal.setitimer(signal.ITIMER_PROF, seconds)
            result, fault, is_worn = None, "", False
            try:
                result = host.call(function, arguments)
            except BaseException as error:
                set_limit(resource.RLIMIT_DATA, sys.maxsize)
                fault, is_worn = host.describe(error), isinstance(error, MemoryError)
            if os.getpid() != pid:
                os._exit(0)  # The call has forked, and only one process may reply.
            signal.setitimer(signal.ITIMER_PROF, 0)
            set_limit(resource.RLIMIT_DATA, sys.maxsize)
            is_worn |= memory_bytes()[0] > MAX_RESIDENT_BYTES
            reply = pickle.dumps((result, fault, is_worn))
            replies.write(len(reply).to_bytes(LENGTH_BYTES))
            replies.write(reply)
            replies.flush()
            del arguments, result, reply


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
