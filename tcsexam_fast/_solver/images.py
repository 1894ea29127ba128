"""Finds the image of a task among saved ones.

An image belongs to the task that its file's name or one of its tags names. Upstream also refers to
images by their digests alone; such an image belongs to the task that its judge's settings name.
"""

import re
from collections.abc import Collection, Iterable
from pathlib import Path

from tcsexam_fast._base import trees
from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.json import read_json
from tcsexam_fast._base.printable import some
from tcsexam_fast._catalogue.find import bundled_ids
from tcsexam_fast._host.images import Image, is_image, read_images, root_of
from tcsexam_fast._native import Cancellation

_JUDGE_SETTINGS = ("/judge/task.json", "/opt/public_judge/task.json")
_JUDGING_WORDS = re.compile("judg|verifier|hidden")
_OTHER_WORDS = re.compile("public|develop|agent|data")


class SavedImages:
    """One saved image, a file of several, or a folder of such. Making it checks them all."""

    def __init__(self, path: PathLike, stop: Cancellation) -> None:
        self.path, self._stop = Path(path).absolute(), stop
        paths = [self.path]
        if self.path.is_dir() and not is_image(self.path):
            paths = [each for each in trees.visible_entries(self.path) if is_image(each)] or paths
        self.all = [image for each in paths for image in read_images(each)]

    def of_task(self, task_id: str) -> list[Image]:
        """Those for judging come first."""
        ids = {*bundled_ids(), task_id}
        found = [image for image in self.all if self.task_of(image, ids) == task_id]
        return sorted(found, key=lambda image: -_fitness(image, task_id))

    def for_solvers(self, task_id: str) -> Image | None:
        found = self.of_task(task_id)
        best = [each for each in found if _fitness(each, task_id) == _fitness(found[0], task_id)]
        if len({image.digest or image.path for image in best}) > 1:
            raise InputError(
                f"{self.path} has several images for {task_id}: {some(list(map(title_of, best)))}; "
                f"save the one for judging alone, as {task_id}.tar"
            )
        return best[0] if best else None

    def task_of(self, image: Image, ids: Collection[str]) -> str | None:
        for names in (_tags(image), [Path(image.path).name]):
            if named := task_named_in(names, ids):
                return named
        root = root_of(image, self._stop)
        for settings in (trees.within(root, path) for path in _JUDGE_SETTINGS):
            fields = read_json(settings, "judge's settings") if settings.is_file() else None
            if isinstance(fields, dict) and isinstance(task := fields.get("task"), str):
                return task if task in ids else None
        return None


def task_named_in(names: Iterable[str], ids: Collection[str]) -> str | None:
    """Some of upstream's tags have only the start of an id, as in solver-ahc058-judge."""
    text = " ".join(names).lower()
    whole = [each for each in ids if re.search(rf"(?<![a-z\d]){re.escape(each)}(?![a-z\d])", text)]
    if whole:
        return max(whole, key=len)
    starts = [each for each in ids if f"solver-{each.partition('-')[0]}-" in text]
    return starts[0] if len(starts) == 1 else None


def title_of(image: Image) -> str:
    """Without a path of this host."""
    return next(iter(_tags(image)), Path(image.path).name)


def _tags(image: Image) -> list[str]:
    return [name for name in image.names if not name.startswith("sha256:")]


def _fitness(image: Image, task_id: str) -> int:
    file_name = Path(image.path).name
    words = " ".join([file_name, *(tag.rpartition("/")[2] for tag in _tags(image))]).lower()
    is_own_file = file_name.partition(".")[0] == task_id
    return (
        4 * is_own_file + bool(_JUDGING_WORDS.search(words)) - 2 * bool(_OTHER_WORDS.search(words))
    )
