"""Where a solver is built and run: on the host's system or in an image, with mounted folders."""

import os
import posixpath
import re
import stat
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from tcsexam_fast._base import cache, digests, trees
from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike, is_path
from tcsexam_fast._base.options import RunOptions
from tcsexam_fast._base.printable import some
from tcsexam_fast._host.executor import Executor
from tcsexam_fast._host.images import Image, root_of
from tcsexam_fast._host.sandbox import Layout, View, lies_within
from tcsexam_fast._native import Cancellation
from tcsexam_fast._runs.entries import UsedImage, path_text
from tcsexam_fast._verify.answers.task import SolverTask

from . import secrets
from .images import SavedImages, title_of
from .interpreter import python_of

_DEFAULT_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
_SANDBOXES_OWN = ("/app", "/dev", "/proc", "/sandbox", "/sys")
# As in the public images that upstream derives from its judging ones.
_CREDENTIAL = re.compile("KEY|TOKEN|SECRET|PASSWORD", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Environment:
    layout: Layout
    image: UsedImage | None = None
    root: Path | None = None
    """Of the image, with all that is hidden from solvers."""

    @property
    def mounts(self) -> tuple[str, ...]:
        """As the option spells them."""
        return tuple(f"{path_text(folder)}:{inside}" for inside, folder in self.layout.mounts)

    @property
    def python(self) -> str | None:
        return next(iter(self.layout.python), None)

    def identity(self) -> str | None:
        """None on the plain host."""
        if self.layout.is_plain:
            return None
        return digests.of_values(self.image and self.image.digest, self.mounts, *self.layout.python)

    def for_baseline(self, *, with_image: bool) -> "Environment":
        """B must not depend on the Python that a solver was given."""
        layout = self.layout
        if with_image:
            return replace(self, layout=replace(layout, python=()))
        return Environment(Layout(mounts=layout.mounts, program_folders=layout.program_folders))


def on_host(task: SolverTask) -> Environment:
    return Environment(Layout(program_folders=_program_folders(_promised_folders(task))))


def environment_of(
    task: SolverTask,
    options: RunOptions,
    executor: Executor,
    hidden_files: Callable[[], Collection[Path]],
) -> Environment:
    """Raises InputError if the sandbox cannot give it, or if hidden files are mounted."""
    mounts = mounts_of(options)
    has_image = options.image is not None or options.images is not None
    is_moved = options.ray is not None or any(Path(inside) != folder for inside, folder in mounts)
    if executor.protection.mode != "namespaces" and (has_image or (mounts and is_moved)):
        wanted = "an image" if has_image else "a folder that is mounted elsewhere or on a cluster"
        cause = "--no-sandbox" if options.no_sandbox else "this host (`doctor` says why)"
        raise InputError(f"{wanted} needs the sandbox with namespaces, which {cause} does not give")
    hidden = hidden_files() if has_image or mounts else ()
    for _, folder in mounts:
        for copy in secrets.copies_of(hidden, folder, list(secrets.entries_of(folder))):
            raise InputError(
                f"a solver could read hidden data at {folder}{copy}; move it elsewhere"
            )
    tools = [*(inside for inside, _ in mounts), *_promised_folders(task)]
    layout = Layout(mounts=mounts, program_folders=_program_folders(tools))
    if (image := image_of(task, options, executor.stop)) is None:
        python = () if options.python is None else python_of(options.python)
        return Environment(replace(layout, python=python))
    if options.python is not None:  # It lies in the image or in a mounted folder.
        layout = replace(layout, python=(os.fspath(options.python),))
    return _in_image(image, root_of(image, executor.stop), layout, tools, hidden)


def image_of(task: SolverTask, options: RunOptions, stop: Cancellation) -> Image | None:
    if options.image is not None and options.images is not None:
        raise InputError("give either one image or a folder of images")
    if (path := options.images if options.image is None else options.image) is None:
        return None
    saved = SavedImages(path, stop)
    if options.image is not None and len(saved.all) == 1:
        return saved.all[0]
    if image := saved.for_solvers(task.id):
        return image
    raise InputError(
        f"{path} has no image for {task.id}, only {some(list(map(title_of, saved.all)))}; "
        f"save it as {task.id}.tar, or give it a tag with that id"
    )


def mounts_of(options: RunOptions) -> tuple[tuple[str, Path], ...]:
    """From each place in the sandbox to the host's folder."""
    mounts: dict[str, Path] = {}
    for given in [options.mount] if is_path(options.mount) else options.mount or ():
        host, inside = os.fspath(given), None
        if isinstance(given, str) and ":" in given and not os.path.isdir(given):
            host, _, inside = given.removesuffix(":ro").rpartition(":")
            host, inside = (host, inside) if host else (inside, None)
        if not os.path.isdir(host):
            raise InputError(f"cannot mount {host}: it is no folder")
        folder = Path(os.path.abspath(host))
        place = str(folder) if inside is None else posixpath.normpath(re.sub("/+", "/", inside))
        is_taken = place in ("/", "/tmp") or any(lies_within(place, own) for own in _SANDBOXES_OWN)
        if is_taken or not place.startswith("/"):
            raise InputError(
                f"cannot mount {host} at {place}: wanted an absolute path, other than / and /tmp "
                f"and outside {', '.join(_SANDBOXES_OWN)}"
            )
        if mounts.setdefault(place, folder) != folder:
            raise InputError(f"two folders are mounted at {place}")
    return tuple(sorted(mounts.items()))


def require_unmounted(options: RunOptions, role: str, paths: Iterable[PathLike | None]) -> None:
    """For what is not the grading's own data, and so is not guarded by its plan."""
    if mounts := mounts_of(options):
        view = View((), Layout(image=(), mounts=mounts))
        for path in filter(None, paths):
            view.require_hidden(role, path)


def _in_image(
    image: Image, root: Path, layout: Layout, tools: list[str], hidden: Collection[Path]
) -> Environment:
    pairs = (variable.partition("=")[::2] for variable in image.variables)
    variables = {name: value for name, value in pairs if name and not _CREDENTIAL.search(name)}
    variables.setdefault("PATH", _DEFAULT_PATH)
    needed = [*tools, *(each.removesuffix("/bin") for each in variables["PATH"].split(":"))]
    needed += [value for name, value in variables.items() if name.endswith("_HOME")]
    needed = [trees.resolved_in(root, each) for each in needed if each.startswith("/")]

    names = secrets.shown_names(root)
    key = digests.of_values("hidden in an image", image.digest, needed, _stamps(hidden))
    digest, concealed = image.digest, cache.get(list[str], [key]).get(key)
    if digest is None or concealed is None:
        entries = list(secrets.entries_of(root, names))
        concealed = secrets.hidden_in_image(root, entries, hidden, needed)
        if digest:
            cache.put({key: concealed})
        listed = ((p, s.st_size, s.st_mtime_ns) for p, s in entries if not stat.S_ISDIR(s.st_mode))
        digest = digest or f"folder:{digests.of_each(listed)}"
    paths = (root / name for name in names if f"/{name}" not in concealed)
    parts = tuple(
        (f"/{path.name}", os.readlink(path) if path.is_symlink() else path)
        for path in paths
        if path.is_symlink() or path.is_dir() or path.is_file()
    )
    layout = replace(layout, image=parts, hidden=tuple(concealed), variables=(*variables.items(),))
    return Environment(
        layout, UsedImage(path_text(Path(image.path)), title_of(image), digest), root
    )


def _stamps(paths: Collection[Path]) -> list[tuple[str, int, int]]:
    statuses = ((path, path.stat()) for path in sorted(paths))
    return [(path.name, status.st_ino, status.st_ctime_ns) for path, status in statuses]


def _promised_folders(task: SolverTask) -> list[str]:
    return [tool for tool in task.build.promises if tool.startswith("/")]


def _program_folders(tools: Iterable[str]) -> tuple[str, ...]:
    return tuple(f"{tool}/bin" for tool in tools)
