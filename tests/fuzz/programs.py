"""The readers inside the launcher and the Lean judge, which are no part of a Python module.

Each is compiled with a shim into a library, by CXX and CXXFLAGS. Lean's runtime takes over signals
and starts a thread, so only a process that does nothing else should run these targets.
"""

import ctypes
import functools
import os
import shlex
import shutil
import subprocess
from pathlib import Path

from tcsexam_fast._host.sandbox.channel import encode
from tests.fuzz.scratch import scratch_folder, written
from tests.fuzz.target import Target
from tests.proof.forgery import Theory

_SHIMS = Path(__file__).with_name("shims")
_ROOT = _SHIMS.parents[2]
_JUDGE = _ROOT / "graders/proof"
_MODULES = (_JUDGE / "Declarations.lean", _JUDGE / "Format.lean", _SHIMS / "Shim.lean")


def _compiled(name, sources, flags, link_flags=()):
    """The link is a step of its own, so that it takes in no sanitizer's runtime."""
    compiler = shlex.split(os.environ.get("CXX", "c++"))
    flags = [*shlex.split(os.environ.get("CXXFLAGS", "")), "-fPIC", *flags]
    objects = [f"{source.stem}.o" for source in sources]
    for command in ([*flags, "-c", *sources], ["-shared", *objects, *link_flags, "-o", name]):
        subprocess.run([*compiler, *command], cwd=scratch_folder(), check=True)
    return scratch_folder() / name


def _lean(*arguments):
    folder = scratch_folder()
    environment = os.environ | {"LEAN_PATH": str(folder)}
    return subprocess.check_output(["lean", *arguments], cwd=folder, env=environment, text=True)


def _prefix():
    return Path(_lean("--print-prefix").strip())


def preloaded():
    """For LD_PRELOAD: Lean may need its own C++ library, where Python would load the system's."""
    own = _prefix() / "lib/libstdc++.so.6"
    return str(own) if own.exists() else ""


@functools.cache
def _build():
    """The paths of the launcher's library and of the judge's."""
    sources = (_SHIMS / "launcher.cpp", _ROOT / "csrc/launcher/protocol.cpp")
    launcher = _compiled("launcher.so", sources, ["-std=c++20", f"-I{_ROOT / 'csrc'}"])
    for module in _MODULES:
        shutil.copy(module, scratch_folder())
        _lean("-o", f"{module.stem}.olean", "-c", f"{module.stem}.c", module.name)
    prefix = _prefix()
    sources = [scratch_folder() / f"{module.stem}.c" for module in _MODULES]
    flags = ["-w", f"-I{prefix / 'include'}", "-x", "c"]
    link_flags = [f"-L{prefix / 'lib/lean'}", f"-Wl,-rpath,{prefix / 'lib/lean'}", "-lleanshared"]
    return launcher, _compiled("judge.so", sources, flags, link_flags)


@functools.cache
def _launcher():
    read_message = ctypes.CDLL(_build()[0]).read_message
    read_message.restype = ctypes.c_bool
    return read_message


@functools.cache
def _judge():
    library = ctypes.CDLL(_build()[1])
    library.lean_initialize()
    library.initialize_Shim(1)
    library.lean_mk_string.restype = ctypes.c_void_p
    library.read_theory.argtypes = [ctypes.c_void_p]
    library.read_theory.restype = ctypes.c_uint8
    return library


def _setup_seeds():
    folders = ("input", "output", "stage", "temporary", "stand_in")
    for mode in ("namespaces", "landlock", "none"):
        fields = [("mode", mode), ("landlock_abi", 6), ("core", 0), ("core", 3)]
        yield (encode([*fields, *((name, f"/a b/{name}") for name in folders)]),)


def _job_seeds():
    fields = [(key, "/a") for key in ("app", "stdin", "stdout", "cgroup", "argument", "argument")]
    fields += [(key, "/b") for key in ("show", "hide", "list", "link", "target")]
    fields += [("variable", "A=b"), ("wall_s", 1.5), ("term_s", "inf"), ("processes", 64)]
    fields += [("memory_bytes", 1 << 50), ("output_bytes", 0), ("disk_quota_bytes", 9)]
    for use in ("overlay", "copy", "keep"):
        yield (encode([("app_use", use), *fields]),)


def read_message(body, *, is_job):
    return _launcher()(body, len(body), is_job)


def _theory_seeds():
    theory = Theory().declare("axiom", "a.b", ("app", ("const", "Eq", 1), "Nat", "x", "y"))
    yield (bytes(theory.data),)
    theory.declare("definition", "f", ("pi", "Nat", ("sort", 1)), ("lambda", "Nat", ("bound", 0)))
    theory.declare("theorem", "main", "True", "True.intro").declare("opaque", "c", "Nat", "x")
    yield (bytes(theory.data),)
    name = theory.name("u")
    theory.record("inductive", 1, name, 0, 1, name, 0, 1, theory.name("u.mk"), 1)
    for record in (("param", name), ("max", 1, 2), ("imax", 3, 0), ("number", name, 2, 1, 1)):
        theory.record(*record)
    for record in (("natural", 9, *range(9)), ("text", 2, 97, 98), ("let", 0, 1, 2, 1)):
        theory.record(*record)
    theory.record("projection", name, 1, 0)
    yield (bytes(theory.data),)


def read_theory(content):
    judge = _judge()
    result = judge.read_theory(judge.lean_mk_string(os.fsencode(written("theory", content))))
    assert result in (0, 1), "the theory changes when it is written and read again"
    return result == 1


TARGETS = [
    Target("setup", _setup_seeds, functools.partial(read_message, is_job=False)),
    Target("job", _job_seeds, functools.partial(read_message, is_job=True)),
    Target("theory", _theory_seeds, read_theory),
]
