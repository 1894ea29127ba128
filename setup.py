"""Builds the native parts, in parallel and incrementally. The metadata is in pyproject.toml."""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path

import pybind11
from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py

PACKAGE = "tcsexam_fast"
LAUNCHER = "_launcher"
FORKS_LIBRARY = "libtcsexam-forks.so"
COMPILER = shlex.split(os.environ.get("CXX", "c++"))
# Contraction into fused multiply-adds would change objectives defined in floating point.
FLAGS = ["-std=c++20", "-O3", "-ffp-contract=off", "-fPIC", "-fvisibility=hidden", "-pthread"]
FLAGS += ["-Wall", "-Wextra", "-Icsrc"]
FLAGS += ["-Werror"] if os.environ.get("TCSEXAM_WERROR") else []
FLAGS += shlex.split(os.environ.get("CXXFLAGS", ""))
BINDING_FLAGS = ["-Os", "-isystem", pybind11.get_include()]
BINDING_FLAGS += ["-isystem", sysconfig.get_path("include")]
# The families' hot loops are in csrc/, so their generated code is compiled for a short build.
FAMILY_FLAGS = ["-O1", "-DNDEBUG", "-isystem", sysconfig.get_path("include")]
FAMILY_FLAGS += ["-Wno-missing-field-initializers"]  # Python adds fields faster than Cython does.
FAMILY_FOLDER = "graders/construction"
FAMILY_SOURCE = "build/cython/_families.cpp"
DIRECTIVES = "language_level=3,boundscheck=False,wraparound=False,cdivision=True,binding=False"
DIRECTIVES += ",auto_pickle=False,emit_code_comments=False"
# Parsing these takes a good part of each compilation, so they are precompiled.
STANDARD_HEADERS = "algorithm array atomic bit charconv chrono cmath cstdint cstring functional"
STANDARD_HEADERS += " limits map memory numeric optional span stdexcept string string_view"
STANDARD_HEADERS += " unordered_map utility vector"
BINDING_HEADERS = "pybind11/pybind11.h pybind11/stl.h"
# `make fuzz` has a runtime for its sanitizers only within Python, so it can link no launcher.
FOR_FUZZING = bool(os.environ.get("TCSEXAM_FUZZ"))
LINK_FLAGS = ["-pthread", *shlex.split(os.environ.get("LDFLAGS", ""))]
# pip puts these tools in a new place for each build. What counts is their version.
RECORDED_AS = {
    pybind11.get_include(): f"pybind11-{pybind11.__version__}",
    sys.executable: f"Cython-{version('Cython')}",
}


def find(*patterns: str) -> list[str]:
    return sorted(str(path) for pattern in patterns for path in Path().glob(pattern))


def make(target: Path, command: list[str], inputs: list[str], record: Path) -> None:
    """Run `command`, unless `target` was made by the same one and is newer than its inputs."""
    line = shlex.join(RECORDED_AS.get(word, word) for word in command)
    try:
        newest = max(os.stat(path).st_mtime_ns for path in inputs)
        if record.read_text() == line and target.stat().st_mtime_ns > newest:
            return
    except FileNotFoundError:
        pass
    print(f"building {target.name}\n", end="", flush=True)
    target.parent.mkdir(parents=True, exist_ok=True)
    record.unlink(missing_ok=True)
    subprocess.run(command, check=True)
    record.write_text(line)


def write_if_changed(path: Path, content: str) -> None:
    if not path.exists() or path.read_text() != content:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)


def translate_families() -> None:
    """All families become one module, so that Cython's support code is compiled only once."""
    shared = f"{FAMILY_FOLDER}/shared"
    parts = find(f"{shared}/*.pxi") + find(f"{FAMILY_FOLDER}/*.pyx")
    target = Path(FAMILY_SOURCE)
    joined = target.with_suffix(".pyx")
    write_if_changed(joined, "".join(f'include "{part}"\n' for part in parts))
    command = [sys.executable, "-m", "cython", "--cplus", "-I.", f"-I{shared}", f"-X{DIRECTIVES}"]
    command += ["-Werror"] if "-Werror" in FLAGS else []
    command += ["--module-name", f"{PACKAGE}._families", str(joined), "-o", str(target)]
    inputs = [str(joined), *parts, *find(f"{shared}/*.pxd")]
    make(target, command, inputs, target.with_suffix(".command"))


def sources_of(module: Extension) -> list[str]:
    """The generated source is no part of a source distribution, so no extension lists it."""
    generated = [FAMILY_SOURCE] if module.name == f"{PACKAGE}._families" else []
    return generated + list(map(str, module.sources))


class BuildNative(build_ext):
    """Compiles each source once, then links the extension modules and the launcher."""

    def run(self) -> None:
        # pip would name a new temporary folder each time, and so compile everything again.
        self.build_temp = f"build/temp.{sysconfig.get_platform()}-{sys.implementation.cache_tag}"
        launcher = [] if FOR_FUZZING else find("csrc/launcher/**/*.cpp")
        forks = [] if FOR_FUZZING else find("csrc/forks/*.cpp")
        sources = {source for module in self.extensions for source in sources_of(module)}
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            engine = pool.submit(self.precompile, "engine", STANDARD_HEADERS, FLAGS)
            self.binding_flags = self.precompile("binding", BINDING_HEADERS, FLAGS + BINDING_FLAGS)
            self.engine_flags = engine.result()
            list(pool.map(self.compile, sorted(sources) + launcher + forks))
        for module in self.extensions:
            target = Path(self.get_ext_fullpath(module.name))
            self.link(target, sources_of(module), ["-shared"])
        if launcher:
            self.link_launcher(launcher)
            flags = ["-shared", "-Wl,--as-needed", "-ldl"]
            self.link(self.launcher_path().with_name(FORKS_LIBRARY), forks, flags)

    def link_launcher(self, sources: list[str]) -> None:
        """A static program forks faster, but not every system has the libraries for one."""
        try:
            self.link(self.launcher_path(), sources, ["-static"])
        except subprocess.CalledProcessError:
            print(f"linking {LAUNCHER} dynamically instead", flush=True)
            self.link(self.launcher_path(), sources, [])

    def launcher_path(self) -> Path:
        return Path(self.get_ext_fullpath(f"{PACKAGE}._native")).with_name(LAUNCHER)

    def object_path(self, source: str) -> Path:
        return Path(self.build_temp, source).with_suffix(".o")

    def precompile(self, name: str, headers: str, flags: list[str]) -> list[str]:
        """Returns the flags with which a source finds these headers ready."""
        header = Path(self.build_temp, f"{name}.h")
        write_if_changed(header, "".join(f"#include <{each}>\n" for each in headers.split()))
        target = header.with_suffix(".h.gch")
        self.translate(str(header), target, [*flags, "-x", "c++-header"])
        return [*flags, "-include", str(header)]

    def compile(self, source: str) -> None:
        flags = self.binding_flags if source.startswith("csrc/bindings/") else self.engine_flags
        if source == FAMILY_SOURCE:
            translate_families()
            flags = FLAGS + FAMILY_FLAGS
        self.translate(source, self.object_path(source), flags)

    def translate(self, source: str, target: Path, flags: list[str]) -> None:
        rule = target.with_suffix(".d")
        headers = rule.read_text().replace("\\\n", " ").split()[1:] if rule.exists() else []
        command = [*COMPILER, *flags, "-MMD", "-c", source, "-o", str(target)]
        make(target, command, [source, *headers], target.with_suffix(".command"))

    def link(self, target: Path, sources: list[str], flags: list[str]) -> None:
        objects = [str(self.object_path(source)) for source in sources]
        command = [*COMPILER, *objects, *flags, *LINK_FLAGS, "-o", str(target)]
        make(target, command, objects, Path(self.build_temp, f"{target.name}.command"))


class CopyAfresh(build_py):
    """Else a command or a task that the source no longer has would stay in each later wheel."""

    def run(self) -> None:
        copy = Path(self.build_lib, PACKAGE).resolve()
        if copy.is_relative_to(Path("build").resolve()):
            shutil.rmtree(copy, ignore_errors=True)
        super().run()


KERNELS = find(
    *(f"csrc/{name}/*.cpp" for name in ("combinatorics", "geometry", "tours", "witness"))
)
SANDBOX = find("csrc/launcher/**/*.cpp", "csrc/forks/*.cpp")
ENGINES = sorted(set(find("csrc/**/*.cpp")) - {*KERNELS, *SANDBOX})
DATA_FOLDERS = {f"{PACKAGE}._tasks": "tasks", f"{PACKAGE}._lean": "graders/proof"}
# Of these folders only the Python files are shipped. The rest is compiled.
SCRIPT_FOLDERS = {
    f"{PACKAGE}._graders": "graders/solver",
    f"{PACKAGE}._constructions": FAMILY_FOLDER,
}

setup(
    packages=[*find_packages(include=[f"{PACKAGE}*"]), *DATA_FOLDERS, *SCRIPT_FOLDERS],
    package_dir=DATA_FOLDERS | SCRIPT_FOLDERS,
    package_data={
        PACKAGE: ["py.typed", "*.pyi", "_report/templates/*", "_solver/*.toml"],
        **{package: ["**/*"] for package in DATA_FOLDERS},
    },
    exclude_package_data={"": ["*.pyc"]},
    ext_modules=[
        Extension(f"{PACKAGE}._native", ENGINES + find("graders/solver/**/*.cpp")),
        Extension(f"{PACKAGE}._families", KERNELS + find("csrc/base/*.cpp")),
    ],
    cmdclass={"build_ext": BuildNative, "build_py": CopyAfresh},
)
