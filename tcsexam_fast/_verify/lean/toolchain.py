"""Finds Lean, and the compiled libraries that a task imports.

A Lake project is only read. Lake itself is never run, since it may download or rebuild.
"""

import functools
import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import msgspec

from tcsexam_fast._base import digests, forks
from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.files import PathLike

from .headers import header_of
from .lexing import Source
from .task import LeanTask

LEAN_VARIABLE = "TCSEXAM_LEAN"

_OWN_LIBRARIES = ("Init", "Std", "Lean", "Lake")
_BUILT = Path(".lake/build/lib/lean")
_QUESTION_S = 120
_INSTALL = (
    f"install Lean 4.33 (with elan, or conda-forge's lean4) and put `lean` on PATH, "
    f"or name it in {LEAN_VARIABLE}"
)


@dataclass(frozen=True)
class Toolchain:
    prefix: Path
    libraries: tuple[Path, ...] = ()
    """Folders of compiled modules, beside Lean's own."""
    imported: tuple[Path, ...] = ()
    """The compiled modules that the task imports from them."""

    @property
    def own_library(self) -> Path:
        return self.prefix / "lib" / "lean"

    def description(self) -> str:
        return f"{_version(self.prefix) or 'an unknown version'} in {self.prefix}"

    def identity(self) -> str:
        """Changes when Lean is replaced."""
        return identity_of([self.own_library / name for name in ("libleanshared.so", "Init.olean")])

    def library_identity(self) -> str:
        """Lake rewrites a module's trace whenever anything beneath the module changes."""
        ends = (".olean", ".trace")
        return identity_of([path.with_suffix(end) for path in self.imported for end in ends])

    def contents_identity(self) -> str:
        """Of every compiled module, however it was built. This takes a walk of the libraries."""
        modules = []
        for folder, _, names in chain.from_iterable(map(os.walk, self.libraries)):
            proofs = {name for name in names if name.endswith(".olean.private")}
            whole = (n for n in names if n.endswith(".olean") and f"{n}.private" not in proofs)
            modules += [f"{folder}/{name}" for name in (*proofs, *whole)]
        return self.identity() + identity_of(sorted(modules))


def identity_of(files: Sequence[PathLike]) -> str:
    return digests.of_values(list(map(str, files)), digests.of_installed(files))


class _Package(msgspec.Struct, frozen=True, rename="camel"):
    name: str
    dir: str | None = None
    sub_dir: str | None = None


class _Manifest(msgspec.Struct, frozen=True, rename="camel"):
    packages_dir: str = ".lake/packages"
    packages: tuple[_Package, ...] = ()


def find(task: LeanTask, reference: str, lean_project: PathLike | None) -> Toolchain:
    if lean_project is not None and not os.path.isdir(lean_project):
        raise InputError(f"the Lean project {os.fspath(lean_project)!r} is no folder")
    project = Path(lean_project).resolve() if lean_project else task.own_project()
    pin = _pin(project) if project else ""
    try:
        prefix = _prefix(_lean_program(pin))
    except JudgeError as error:
        wanted = f"; the project's own is installed by `elan toolchain install {pin}`"
        raise JudgeError(f"{error}{wanted if pin else ''}") from None
    modules = library_imports(reference)
    if not modules:
        return Toolchain(prefix)
    libraries = _libraries(project) if project else ()
    imported = tuple(_compiled_module(name, libraries, lean_project) for name in modules)
    _require_version(prefix, pin, project)
    return Toolchain(prefix, libraries, imported)


def default() -> Toolchain:
    return Toolchain(_prefix(_lean_program("")))


def library_imports(reference: str) -> list[str]:
    """The modules that a file imports and that do not come with Lean."""
    imports = header_of(Source(reference)).modules
    return [name for name in imports if name.partition(".")[0] not in _OWN_LIBRARIES]


def _pin(project: Path) -> str:
    path = project / "lean-toolchain"
    return path.read_text(errors="replace").strip() if path.is_file() else ""


def _lean_program(pin: str) -> str:
    if chosen := os.environ.get(LEAN_VARIABLE):
        found = shutil.which(chosen) or shutil.which(os.path.join(chosen, "bin", "lean"))
        if not found:
            raise JudgeError(f"{LEAN_VARIABLE} is {chosen!r}, where there is no Lean; {_INSTALL}")
        return found
    elan = Path(os.environ.get("ELAN_HOME") or os.path.expanduser("~/.elan"))
    pinned = elan / "toolchains" / pin.replace("/", "--").replace(":", "---") / "bin" / "lean"
    if found := (pin and shutil.which(pinned)) or shutil.which("lean"):
        return str(found)
    raise JudgeError(f"Lean was not found; {_INSTALL}")


def _prefix(program: str) -> Path:
    """A program that is not within its installation, such as elan's, is asked."""
    prefix = Path(program).resolve().parents[1]
    if not (prefix / "lib/lean/Init.olean").exists():
        prefix = Path(_ask(program, "--print-prefix")).resolve()
    if not (prefix / "lib/lean/Init.olean").exists():
        raise JudgeError(f"{program} is no complete installation of Lean 4; {_INSTALL}")
    return prefix


def _require_version(prefix: Path, pin: str, project: Path | None) -> None:
    wanted = re.search(r"(?:^|:)v?(4\.\d+\.\d+\S*)$", pin)
    if wanted and (found := _version(prefix)) and found != wanted.group(1):
        raise JudgeError(
            f"the project {project} is built with Lean {wanted.group(1)}, but {prefix}/bin/lean is "
            f"{found}; run `elan toolchain install {pin}`, or name that Lean in {LEAN_VARIABLE}"
        )


def _version(prefix: Path) -> str | None:
    found = re.search(r"version ([^\s,]+)", _ask(str(prefix / "bin" / "lean"), "--version"))
    return found.group(1) if found else None


def _ask(program: str, flag: str) -> str:
    return _answer(program, flag, digests.of_installed([program]))


@functools.lru_cache(maxsize=16)
@forks.held_off()
def _answer(program: str, flag: str, stamp: str) -> str:
    try:
        answer = subprocess.run(
            [program, flag], capture_output=True, cwd="/", timeout=_QUESTION_S, check=True
        )
    except (OSError, subprocess.SubprocessError) as error:
        raise JudgeError(f"Lean does not run: {error}; {_INSTALL}") from None
    return os.fsdecode(answer.stdout).strip()


def _libraries(project: Path) -> tuple[Path, ...]:
    """A package that the project has not built may be built within another that it names."""
    found = set()
    folders = [project]
    for folder in folders:
        for name, package in _packages(folder).items():
            if name not in found and (package / _BUILT).is_dir():
                found.add(name)
                folders.append(package)
    return tuple((folder / _BUILT).resolve() for folder in folders if (folder / _BUILT).is_dir())


def _packages(project: Path) -> dict[str, Path]:
    path = project / "lake-manifest.json"
    try:
        manifest = msgspec.json.decode(path.read_bytes(), type=_Manifest)
    except FileNotFoundError:
        return {}
    except msgspec.DecodeError as error:
        raise JudgeError(f"{path}: {error}; run `lake update` in the project") from None
    clones = project / manifest.packages_dir
    return {
        each.name: project / (each.dir or clones / each.name.strip("«»") / (each.sub_dir or ""))
        for each in manifest.packages
    }


def _compiled_module(name: str, libraries: tuple[Path, ...], given: PathLike | None) -> Path:
    for library in libraries:
        if (path := library / f"{name.replace('.', '/')}.olean").exists():
            return path
    if given is None:
        remedy = "name a built Lake project that has it with --lean-project"
    else:
        remedy = f"run `lake build {name}` in {os.fspath(given)}, or name another project"
    raise JudgeError(f"the task imports {name}, which was not found compiled; {remedy}")
