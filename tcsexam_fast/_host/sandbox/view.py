"""Which of the host's files a program can read, and where it finds them.

It is shown the system's programs and libraries and the job's `readable` trees, or else an image,
and the mounted folders; always less this package. Where a shown and a hidden tree nest, the inner
one decides: a virtual environment can be shown inside a hidden checkout, and the package hidden
again inside that. Both kinds of sandbox and `exposes` follow from this one description.
"""

import glob
import os
import site
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress

from tcsexam_fast._base import trees
from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.places import PACKAGE

from .model import HOST, Layout

SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
_SYSTEM_PATTERNS = (
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/etc/alternatives",
    "/etc/group",
    "/etc/java*",
    "/etc/ld-musl-*",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/os-release",
    "/etc/passwd",
    "/etc/python3*",
)
_HARDWARE = ("/sys/devices/system/cpu", "/sys/kernel/mm/transparent_hugepage")
# Where container images keep projects and their data.
_SOURCE_FOLDERS = ("/usr/src", "/usr/local/src")
_PYTHON_PARTS = ("bin", "lib", "lib64", "include", "pyvenv.cfg")
# Where, from a shown tree, other installations of this package may lie.
_INSTALL_PATTERNS = (
    "",
    "*-packages/",
    "python3*/*-packages/",
    "lib*/python3*/*-packages/",
    "local/lib*/python3*/*-packages/",
)

Step = tuple[str, str]


def lies_within(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or is under it. Both are absolute and free of links."""
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def python_runtime() -> tuple[str, tuple[str, ...]]:
    """Return this interpreter, and the trees that a job must list as `readable` to use it.

    In such a job it is also the `python3` on PATH.
    """
    prefixes = (sys.prefix, sys.exec_prefix, sys.base_prefix, sys.base_exec_prefix)
    packages = site.getsitepackages()
    if site.ENABLE_USER_SITE:
        packages.append(site.getusersitepackages())
    return sys.executable, python_trees(sys.executable, prefixes, packages)


def python_trees(
    interpreter: str, prefixes: Iterable[str], packages: Iterable[str]
) -> tuple[str, ...]:
    parts = [os.path.join(prefix, part) for prefix in prefixes for part in _PYTHON_PARTS]
    return tuple(filter(os.path.exists, dict.fromkeys([*parts, interpreter, *packages])))


def exposes(path: PathLike, readable: Iterable[PathLike] = ()) -> bool:
    """Whether a sandboxed program could read the host's `path`, or anything under it."""
    return View(readable).exposes(path)


class View:
    """The trees that are shown and hidden, and the links that lead to them. Slow to make."""

    def __init__(self, readable: Iterable[PathLike], layout: Layout = HOST) -> None:
        self._layout = layout
        self._marks: dict[str, str | None] = {}
        """From a place in the sandbox to the host's tree that is shown there, or to None."""
        self._links: dict[str, str] = {}
        self._of_image: set[str] = set()
        moved = dict(layout.mounts)
        if layout.image is None:
            in_place = [inside for inside, folder in moved.items() if inside == str(folder)]
            moved = {inside: folder for inside, folder in moved.items() if inside not in in_place}
            system = (path for pattern in _SYSTEM_PATTERNS for path in glob.glob(pattern))
            tools = filter(None, (*layout.python, layout.toolchain))
            self._show_in_place([*system, *_HARDWARE, *readable, *in_place, *tools])
        else:
            self._show_in_place(_HARDWARE)
            self._show_image(layout)
        for inside, folder in moved.items():
            self._mount(inside, os.path.realpath(folder))

    def source_of(self, real_path: str) -> str | None:
        """The host's path for one of the program's that is free of links, if it can be read."""
        place = max((p for p in self._marks if lies_within(real_path, p)), key=len, default="")
        source = self._marks.get(place)
        return source and source + real_path.removeprefix(place)

    def shows(self, real_path: str) -> bool:
        """Whether a path of the host's that is free of links can be read, wherever that is."""
        return any(
            self.source_of(place + real_path.removeprefix(source)) == real_path
            for place, source in self._marks.items()
            if source and lies_within(real_path, source)
        )

    def exposes(self, path: PathLike) -> bool:
        """An image may lie anywhere, in the cache for one, and gives nothing around it away."""
        real = os.path.realpath(path)
        sources = filter(None, self._marks.values())
        others = (s for s in sources if not any(lies_within(s, tree) for tree in self._of_image))
        return self.shows(real) or any(lies_within(tree, real) for tree in others)

    def find(self, tool: str) -> str | None:
        """Where a program would find this absolute path, or a program of this name."""
        paths = (os.path.join(folder, tool) for folder in self.environment()["PATH"].split(":"))
        return next(filter(self._exists, paths), None)

    def has(self, tool: str) -> bool:
        return self.find(tool) is not None

    def require_hidden(self, role: str, path: PathLike) -> None:
        """Refuse data that lies where every sandboxed program could read it."""
        if self.exposes(path):
            seen = "the system's programs and libraries, this Python and the task's tools"
            if not self._layout.is_plain:
                seen = "the system or its image, its toolchain and all that is mounted"
            raise InputError(
                f"a solver could read the {role} at {path}, since it sees {seen}; "
                "move them elsewhere"
            )

    def environment(self) -> dict[str, str]:
        """The variables by which programs find what is shown."""
        variables = dict(self._layout.variables)
        first = (*map(os.path.dirname, self._layout.python[:1]), *self._layout.program_folders)
        folders = list(filter(self._exists, first))
        if self._layout.image is None:
            folders += filter(self._exists, [os.path.dirname(sys.executable)])
            if (
                site.ENABLE_USER_SITE
                and os.path.realpath(site.getusersitepackages()) in self._marks
            ):
                variables["PYTHONUSERBASE"] = site.getuserbase()
        folders += variables["PATH"].split(":") if "PATH" in variables else SYSTEM_PATH
        return variables | {"PATH": ":".join(dict.fromkeys(folders))}

    def mount_steps(self) -> Iterator[Step]:
        """The launcher's steps for a root folder of the program's own."""
        for place, source in sorted(self._marks.items()):
            if source or self.source_of(os.path.dirname(place)):
                yield ("show" if source else "hide", place)
            if source and source != place:
                yield ("target", source)
        yield from self._link_steps()

    def landlock_steps(self) -> Iterator[Step]:
        """The launcher's steps for Landlock, whose rules can only allow."""
        hidden = {place for place, source in self._marks.items() if not source}
        for tree in filter(None, self._marks.values()):
            for part in _parts_around(hidden - self._packages, tree):
                # Python lists site-packages to import from it, and so sees the package's names.
                yield ("list", part)
                yield from (("show", p) for p in _parts_around(hidden & self._packages, part))
        yield from self._link_steps()

    def _link_steps(self) -> Iterator[Step]:
        for link, target in sorted(self._links.items()):
            if not self.source_of(link):
                yield ("link", link)
                yield ("target", target)

    def _show_in_place(self, paths: Iterable[PathLike]) -> None:
        wanted = [os.path.abspath(path) for path in paths if os.path.exists(path)]
        shown = {trees.resolved(path, self._noted_target) for path in wanted}
        packages = self._packages = _installed_packages(shown)
        marks = {tree: True for tree in shown if not any(lies_within(tree, p) for p in packages)}
        for folder in filter(os.path.isdir, _SOURCE_FOLDERS):
            marks.setdefault(os.path.realpath(folder), False)
        marks |= dict.fromkeys(packages | _checkouts(), False)
        for path in sorted(marks):  # Parents first, and only the marks that change anything.
            if marks[path] != bool(self.source_of(path)):
                self._marks[path] = path if marks[path] else None

    def _noted_target(self, path: str) -> str | None:
        if target := trees.link_target(path):
            self._links[path] = target
        return target

    def _show_image(self, layout: Layout) -> None:
        for inside, part in layout.image or ():
            if isinstance(part, str):
                self._links[inside] = part
            else:
                self._of_image.add(source := os.path.realpath(part))
                self._show(inside, source)
        for path in layout.hidden:
            self._hide(path)

    def _mount(self, inside: str, source: str) -> None:
        place = trees.resolved(inside, self._target_of)
        above = place
        while (below := self.source_of(above)) and not os.path.isdir(below):
            above = os.path.dirname(above)
        if below and above != place:
            # A tree that is shown is never written to, so a new folder is filled in its place.
            for name in os.listdir(below):
                if target := trees.link_target(f"{below}/{name}"):
                    self._links[f"{above}/{name}"] = target
                elif not lies_within(place, f"{above}/{name}"):
                    self._marks.setdefault(f"{above}/{name}", f"{below}/{name}")
            self._marks.pop(above, None)
            self._hide(above)
        self._marks = {p: each for p, each in self._marks.items() if not lies_within(p, place)}
        self._links = {p: each for p, each in self._links.items() if not lies_within(p, place)}
        self._show(place, source)

    def _show(self, place: str, source: str) -> None:
        self._marks[place] = source
        for ours in sorted(_installed_packages([source]) | _checkouts()):
            if lies_within(ours, source):
                self._hide(place + ours.removeprefix(source))

    def _hide(self, place: str) -> None:
        if self.source_of(place):
            self._marks[place] = None

    def _target_of(self, path: str) -> str | None:
        source = self.source_of(path)
        return trees.link_target(source) if source else self._links.get(path)

    def _exists(self, path: str) -> bool:
        with suppress(OSError):
            real = trees.resolved(path, self._target_of)
            if source := self.source_of(real):
                return os.path.exists(source)
            return any(each and lies_within(p, real) for p, each in self._marks.items())
        return False


def _parts_around(hidden: set[str], path: str) -> Iterator[str]:
    """The largest trees under `path` that contain none of `hidden`."""
    if not any(lies_within(tree, path) for tree in hidden):
        yield path
    elif path not in hidden and os.access(path, os.R_OK):
        for entry in list(os.scandir(path)):
            if not entry.is_symlink():  # A link is judged by where it leads.
                yield from _parts_around(hidden, entry.path)


def _installed_packages(shown: Iterable[str]) -> set[str]:
    found = {str(PACKAGE)}
    for tree in shown:
        for pattern in _INSTALL_PATTERNS:
            found.update(glob.glob(f"{glob.escape(tree)}/{pattern}{PACKAGE.name}"))
    return {os.path.realpath(path) for path in found if os.path.isdir(path)}


def _checkouts() -> set[str]:
    """The source tree, if the package is run from one: its tasks and graders are ours too."""
    return {str(PACKAGE.parent)} if (PACKAGE.parent / "csrc" / "launcher").is_dir() else set()
