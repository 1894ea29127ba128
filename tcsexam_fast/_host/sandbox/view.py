"""Which of the host's files a program can read.

It is shown the system's programs and libraries and the job's `readable` trees, less this package.
Where a shown and a hidden tree nest, the inner one decides: a virtual environment can be shown
inside a hidden checkout, and the package hidden again inside that. Both kinds of sandbox and
`exposes` follow from this one description.
"""

import glob
import os
import site
import sys
from collections.abc import Iterable, Iterator

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.places import PACKAGE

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
    "/sys/devices/system/cpu",
    "/sys/kernel/mm/transparent_hugepage",
)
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
_MAX_LINKS = 40

Step = tuple[str, str]


def lies_within(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or is under it. Both are absolute and free of links."""
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def python_runtime() -> tuple[str, tuple[str, ...]]:
    """Return this interpreter, and the trees that a job must list as `readable` to use it.

    In such a job it is also the `python3` on PATH.
    """
    prefixes = (sys.prefix, sys.exec_prefix, sys.base_prefix, sys.base_exec_prefix)
    trees = [os.path.join(prefix, part) for prefix in prefixes for part in _PYTHON_PARTS]
    trees += [sys.executable, *site.getsitepackages()]
    if site.ENABLE_USER_SITE:
        trees.append(site.getusersitepackages())
    return sys.executable, tuple(tree for tree in dict.fromkeys(trees) if os.path.exists(tree))


def exposes(path: PathLike, readable: Iterable[PathLike] = ()) -> bool:
    """Whether a sandboxed program could read the host's `path`, or anything under it."""
    return View(readable).exposes(path)


class View:
    """The trees that are shown and hidden, and the links that lead to them. Slow to make."""

    def __init__(self, readable: Iterable[PathLike]) -> None:
        wanted = [path for pattern in _SYSTEM_PATTERNS for path in glob.glob(pattern)]
        wanted += [os.path.abspath(path) for path in readable]
        wanted = [path for path in wanted if os.path.exists(path)]
        trees = {os.path.realpath(path) for path in wanted}
        packages = _installed_packages(trees)
        marks = {tree: True for tree in trees if not any(lies_within(tree, p) for p in packages)}
        for folder in filter(os.path.isdir, _SOURCE_FOLDERS):
            marks.setdefault(os.path.realpath(folder), False)
        marks |= dict.fromkeys(packages | _checkouts(), False)

        # Parents first, and only the marks that change anything.
        self._marks: dict[str, bool] = {}
        for path in sorted(marks):
            if marks[path] != self.shows(path):
                self._marks[path] = marks[path]
        self.shown = [path for path, shown in self._marks.items() if shown]
        hidden = {path for path, shown in self._marks.items() if not shown}
        self._hidden_packages, self._hidden_others = hidden & packages, hidden - packages
        self._links = {link for path in wanted for link in _links_on_the_way(path)}

    def shows(self, real_path: str) -> bool:
        """Whether a path that is free of links can be read."""
        for tree, shown in reversed(self._marks.items()):
            if lies_within(real_path, tree):
                return shown
        return False

    def exposes(self, path: PathLike) -> bool:
        real = os.path.realpath(path)
        return self.shows(real) or any(lies_within(tree, real) for tree in self.shown)

    def has(self, tool: str) -> bool:
        """Whether a program would find this absolute path, or a program of this name."""
        folders = self.environment()["PATH"].split(":")
        paths = (os.path.join(folder, tool) for folder in folders)
        return any(os.path.exists(path) and self.shows(os.path.realpath(path)) for path in paths)

    def require_hidden(self, role: str, path: PathLike) -> None:
        """Refuse data that lies where every sandboxed program could read it."""
        if self.exposes(path):
            raise InputError(
                f"a solver could read the {role} at {path}, since it sees the system's programs "
                "and libraries, this Python and the task's tools; move them elsewhere"
            )

    def environment(self) -> dict[str, str]:
        """The variables by which programs find what is shown."""
        folders = list(SYSTEM_PATH)
        python_folder = os.path.dirname(sys.executable)
        if self.shows(os.path.realpath(python_folder)):
            folders.insert(0, python_folder)
        variables = {"PATH": ":".join(dict.fromkeys(folders))}
        if site.ENABLE_USER_SITE and os.path.realpath(site.getusersitepackages()) in self.shown:
            variables["PYTHONUSERBASE"] = site.getuserbase()
        return variables

    def mount_steps(self) -> Iterator[Step]:
        """The launcher's steps for a root folder of the program's own."""
        for path, shown in self._marks.items():
            yield ("show" if shown else "hide", path)
        yield from self._link_steps()

    def landlock_steps(self) -> Iterator[Step]:
        """The launcher's steps for Landlock, whose rules can only allow."""
        for tree in self.shown:
            for part in _parts_around(self._hidden_others, tree):
                # Python lists site-packages to import from it, and so sees the package's names.
                yield ("list", part)
                yield from (("show", piece) for piece in _parts_around(self._hidden_packages, part))
        yield from self._link_steps()

    def _link_steps(self) -> Iterator[Step]:
        for link in sorted(self._links):
            if not self.shows(link):
                yield ("link", link)
                yield ("target", os.readlink(link))


def _parts_around(hidden: set[str], path: str) -> Iterator[str]:
    """The largest trees under `path` that contain none of `hidden`."""
    if not any(lies_within(tree, path) for tree in hidden):
        yield path
    elif path not in hidden and os.access(path, os.R_OK):
        for entry in list(os.scandir(path)):
            if not entry.is_symlink():  # A link is judged by where it leads.
                yield from _parts_around(hidden, entry.path)


def _installed_packages(trees: Iterable[str]) -> set[str]:
    found = {str(PACKAGE)}
    for tree in trees:
        for pattern in _INSTALL_PATTERNS:
            found.update(glob.glob(f"{glob.escape(tree)}/{pattern}{PACKAGE.name}"))
    return {os.path.realpath(path) for path in found if os.path.isdir(path)}


def _checkouts() -> set[str]:
    """The source tree, if the package is run from one: its tasks and graders are ours too."""
    return {str(PACKAGE.parent)} if (PACKAGE.parent / "csrc" / "launcher").is_dir() else set()


def _links_on_the_way(path: str) -> list[str]:
    """The symbolic links that the kernel meets in resolving `path`."""
    links: list[str] = []
    place = "/"
    parts = path.split("/")
    while parts and len(links) < _MAX_LINKS:
        step = os.path.normpath(os.path.join(place, parts.pop(0)))
        if os.path.islink(step):
            links.append(step)
            target = os.readlink(step)
            place = "/" if target.startswith("/") else place
            parts[:0] = target.split("/")
        else:
            place = step
    return links
