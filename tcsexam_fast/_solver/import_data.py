"""`import-data`: takes upstream's hidden and public sets out of its saved images.

The checkout's anchors say which instances a set has, and its manifest what their files hold. A file
is looked for by that content, since each kind of image keeps it in another place.
"""

import stat
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from tcsexam_fast._base import digests, trees
from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.printable import some
from tcsexam_fast._base.progress import progress_bar
from tcsexam_fast._base.writing import callers_file, replacing_folder
from tcsexam_fast._catalogue.suites import find_suite
from tcsexam_fast._host.images import root_of
from tcsexam_fast._host.sandbox import View, python_runtime
from tcsexam_fast._native import Cancellation
from tcsexam_fast._verify.answers.task import SolverTask, find_solver_task

from .generating import REFERENCE_FILE
from .images import SavedImages, title_of
from .instances import InstanceSet, copy_set, find_instances
from .secrets import entries_of
from .upstream import Checkout, ListedFile, Product

_ANCHORS_IN_IMAGES: dict[Product, tuple[str, ...]] = {
    "judging": ("/tests/reference-hidden.json", "/tests/reference.json"),
    "development": (
        "/tests-public/reference.json",
        "/public_reference.json",
        "/app/public_reference.json",
    ),
}


@dataclass(frozen=True, slots=True)
class ImportedSet:
    task: str
    hidden: int
    """The number of instances."""
    public: int | None
    """None if the images do not hold the public set."""
    images: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Imported:
    """What `import-data` wrote."""

    hidden: Path
    """For `--instances` and `--hidden`."""
    public: Path
    sets: tuple[ImportedSet, ...]
    without_image: tuple[str, ...]
    """Solver tasks that were passed over."""
    warnings: tuple[str, ...]


def import_data(
    *,
    upstream: PathLike,
    images: PathLike,
    out: PathLike,
    public: PathLike | None = None,
    suite: PathLike | None = None,
    progress: bool = False,
    cancel: Cancellation | None = None,
) -> Imported:
    """Write OUT/TASK/ and PUBLIC/TASK/, each with its reference.json. `public` is OUT/public.

    It takes each task that has an image, or with `suite` exactly those of the suite. Nothing is
    written unless every hidden set is whole.
    """
    checkout, stop, hidden = Checkout(upstream), cancel or Cancellation(), Path(out).absolute()
    roots: dict[Product, Path] = {
        "judging": hidden,
        "development": Path(public or hidden / "public").absolute(),
    }
    if roots["development"].resolve() == hidden.resolve():
        raise InputError("the public sets need another folder than the hidden ones")
    View(python_runtime()[1]).require_hidden("instances", hidden)
    saved = SavedImages(images, stop)
    listed = [each for each in find_suite(suite or "full").tasks if each.track == "solver"]
    images_of = {each.id: saved.of_task(each.id) for each in listed}
    without = tuple(task for task, found in images_of.items() if not found)
    if len(without) == len(listed) or (suite and without):
        raise InputError(
            f"{images} has no image for {some(without)}; "
            "an image's file or one of its tags must have the task's id in its name"
        )
    tasks = [find_solver_task(each.folder or each.id) for each in listed if images_of[each.id]]
    found: dict[tuple[str, Product], InstanceSet] = {}
    warnings = []
    with ExitStack() as held, progress_bar("import", len(tasks), progress) as step:
        for task in tasks:
            contents = _Contents([root_of(image, stop) for image in images_of[task.id]])
            for product in roots:
                stage = Path(held.enter_context(tempfile.TemporaryDirectory(prefix="tcsexam-")))
                try:
                    found[task.id, product] = _find_set(task, product, checkout, contents, stage)
                except InputError as error:
                    cause = str(error).replace(f"{stage}/", "")
                    if product == "judging":
                        raise InputError(f"the hidden set of {task.id}: {cause}") from None
                    warnings.append(f"the public set of {task.id}: {cause}")
            step()
        work = [
            (t, found[t.id, p], roots[p] / t.id) for t in tasks for p in roots if (t.id, p) in found
        ]
        for task, instances, target in [each for each in work if not _is_there(*each)]:
            with callers_file(target), replacing_folder(target) as draft:
                copy_set(task, instances, instances.members, draft)
    counts = {key: len(instances.members) for key, instances in found.items()}
    sets = (
        ImportedSet(
            task.id,
            counts[task.id, "judging"],
            counts.get((task.id, "development")),
            tuple(map(title_of, images_of[task.id])),
        )
        for task in tasks
    )
    return Imported(hidden, roots["development"], tuple(sets), without, tuple(warnings))


class _Contents:
    """The files of a task's images."""

    def __init__(self, roots: Sequence[Path]) -> None:
        self.roots = roots
        self._by_name = defaultdict(list)
        self._by_size = defaultdict(list)
        for root in roots:
            for inside, status in entries_of(root):
                if stat.S_ISREG(status.st_mode):
                    self._by_name[inside.rpartition("/")[2]].append(f"{root}{inside}")
                    self._by_size[status.st_size].append(f"{root}{inside}")

    def has_namesake(self, name: str) -> bool:
        return name in self._by_name

    def find(self, name: str, listed: ListedFile) -> str | None:
        alike = [*self._by_name.get(name, ()), *self._by_size.get(listed.bytes or -1, ())]
        return next((path for path in alike if digests.of_file(path) == listed.sha256), None)


def _find_set(
    task: SolverTask, product: Product, checkout: Checkout, contents: _Contents, stage: Path
) -> InstanceSet:
    """As links in `stage`."""
    listed = checkout.listed_files(task.id, product)
    if listed is None:
        raise InputError("the checkout has no manifest of it")
    is_hidden = product == "judging"
    anchor_files = (checkout.anchor_files if is_hidden else checkout.public_anchor_files)(task.id)
    for root in contents.roots if not anchor_files else ():
        paths = filter(Path.is_file, (trees.within(root, p) for p in _ANCHORS_IN_IMAGES[product]))
        anchor_files += (checkout.selected(task.id, p) if is_hidden else p for p in paths)
    if not anchor_files:
        raise InputError("neither the checkout nor an image has its anchors")
    # Every listed name gets a file, so that the anchors are chosen by the manifest alone.
    for name in listed:
        (stage / name).touch()
    faults = []
    for anchors in anchor_files:
        try:
            members = find_instances(task, stage, anchors).members
        except InputError as error:
            faults.append(str(error))
            continue
        for name in sorted({name for member in members for name in member.files}):
            source = contents.find(name, listed[name]) if name in listed else None
            if source is None and contents.has_namesake(name):
                raise InputError(f"{name} does not have the SHA-256 that upstream's manifest gives")
            if source is None:
                raise InputError(f"its images lack {name}")
            (stage / name).unlink()
            (stage / name).symlink_to(source)
        return find_instances(task, stage, anchors)
    raise InputError(f"its anchors and its manifest disagree: {faults[0]}")


def _is_there(task: SolverTask, instances: InstanceSet, target: Path) -> bool:
    """Refuses a folder that holds anything else."""
    if not target.exists():
        return False
    has_anchors = (target / REFERENCE_FILE).exists()
    if has_anchors and find_instances(task, target, None).members == instances.members:
        return True
    raise InputError(f"{target} holds another set; remove it, or name a new folder")
