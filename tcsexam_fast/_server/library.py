"""The tasks and instances that a server offers.

A name from a request is only ever a key into tables that were made from the operator's folders. It
is never joined to a path.
"""

import difflib
import functools
import os
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.files import read
from tcsexam_fast._base.options import RunOptions
from tcsexam_fast._catalogue.find import find_task, known_names
from tcsexam_fast._catalogue.task import Task
from tcsexam_fast._catalogue.track import track_of
from tcsexam_fast._host.executor import Executor
from tcsexam_fast._host.sandbox import remove_tree
from tcsexam_fast._native import Cancellation, Rejection
from tcsexam_fast._solver.environment import environment_of
from tcsexam_fast._solver.generating import REFERENCE_FILE, write_set
from tcsexam_fast._solver.images import SavedImages, task_named_in
from tcsexam_fast._solver.instances import Member, find_instances
from tcsexam_fast._solver.plan import PUBLIC_SEED
from tcsexam_fast._verify.answers.checking import Instance
from tcsexam_fast._verify.answers.task import SolverTask, find_solver_task
from tcsexam_fast._verify.check import load_instance
from tcsexam_fast._verify.lean import task as lean

from .faults import Fault
from .messages import SetName
from .settings import Settings

_LOADED_INSTANCES = 64
_GENERATED = "generated"


@dataclass(frozen=True, slots=True)
class Offer:
    address: str
    """What `check` and `grade` find the task by."""
    task: Task


@dataclass(frozen=True, slots=True, eq=False)
class SetInstance:
    """An instance of one of the server's sets."""

    address: str
    paths: tuple[Path, ...]
    params: dict[str, str]

    def contents(self) -> list[bytes]:
        try:
            return [bytes(read(path, "instance")) for path in self.paths]
        except (InputError, Rejection) as error:
            raise JudgeError(str(error)) from None


class Library:
    """The operator's sets are listed at once, so that a broken one stops the start."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.offers = {offer.task.id: offer for offer in _offers(settings)}
        self._folders: dict[tuple[str, SetName], Path] = {}
        self._sets: dict[tuple[str, SetName], dict[str, SetInstance]] = {}
        self._generating = threading.Lock()
        self.loaded = functools.lru_cache(_LOADED_INSTANCES)(_load)
        self._add_sets("public", settings.public)
        self._add_sets("hidden", settings.hidden)
        self._require_apart()
        self._images = SavedImages(settings.images, Cancellation()) if settings.images else None
        for name in self._with_instances():
            self.time_limit_s(name)

    def offer(self, name: str) -> Offer:
        if offer := self.offers.get(name):
            return offer
        near = difflib.get_close_matches(name[:100], self.offers, 1)
        advice = f"did you mean {near[0]}?" if near else "/v1/tasks lists the ids"
        raise Fault("not_found", f"unknown task {name[:100]!r}; {advice}")

    def solver_task(self, name: str) -> SolverTask:
        return find_solver_task(self.offer(name).task)

    def time_limit_s(self, name: str) -> float:
        return self.solver_task(name).limit_in_force_s(self._settings.time_limit)

    def statement(self, name: str) -> str:
        task = self.offer(name).task
        return track_of(task).statement(task, self._settings.time_limit)

    def folder(self, name: str, set_name: SetName) -> Path | None:
        """The operator's set. None stands for the one that is generated from a public seed."""
        task = self.solver_task(name)
        folder = self._folders.get((name, set_name))
        if folder is None and (set_name == "hidden" or task.generator is None):
            raise Fault("not_found", f"this server has no {set_name} instances of {name}")
        return folder

    def instances(self, name: str, set_name: SetName) -> dict[str, SetInstance]:
        if (name, set_name) not in self._sets:
            self.folder(name, set_name)
            self._generate(name)
        return self._sets[name, set_name]

    def count(self, name: str, set_name: SetName) -> int:
        """How many instances a set has, without generating it."""
        rules = self.solver_task(name).generator
        if rules and self.folder(name, set_name) is None:
            return rules.count
        return len(self._sets[name, set_name])

    def instance(self, name: str, set_name: SetName, key: str) -> SetInstance:
        if found := self.instances(name, set_name).get(key):
            return found
        raise Fault("not_found", f"{name} has no {set_name} instance {key[:100]!r}")

    def run_options(self, name: str, set_name: SetName, limit_s: float | None) -> RunOptions:
        """With images, a task that has a set of the operator's must have one."""
        settings, folder = self._settings, self.folder(name, set_name)
        has_set = any(task == name for task, _ in self._folders)
        has_image = self._images is not None and (has_set or self._images.of_task(name))
        is_upstreams = set_name == "hidden" and folder and not (folder / REFERENCE_FILE).exists()
        return replace(
            settings.run_options(),
            instances=folder,
            upstream=settings.upstream if is_upstreams else None,
            images=settings.images if has_image else None,
            time_limit=limit_s,
        )

    def require_environments(self, executor: Executor) -> None:
        """Unpacks the images of the operator's sets, and refuses what the sandbox cannot give."""
        for name, set_name in self._folders:
            options, task = self.run_options(name, set_name, None), self.solver_task(name)
            environment_of(task, options, executor, functools.partial(self.hidden_files, name))

    def task_of_image(self, image: str) -> str | None:
        """From a task's id, or from a name or digest of its image."""
        ids = self._with_instances()
        digest = image.rpartition("@")[2]
        for saved in self._images.all if self._images else ():
            if self._images and {image, digest} & {saved.digest, *saved.names}:
                return self._images.task_of(saved, ids)
        return image if image in ids else task_named_in([image], ids)

    def hidden_files(self, name: str) -> list[Path]:
        found = self._sets.get((name, "hidden"), {})
        return [path for each in found.values() for path in each.paths]

    def hidden_folders(self) -> set[Path]:
        """Where the hidden instances really lie, behind any links."""
        sets = (found.values() for key, found in self._sets.items() if key[1] == "hidden")
        return {path.resolve().parent for found in sets for each in found for path in each.paths}

    def _with_instances(self) -> list[str]:
        return [name for name, offer in self.offers.items() if offer.task.instance_files]

    def _add_sets(self, set_name: SetName, root: Path | None) -> None:
        if root is None:
            return
        names = [name for name in self._with_instances() if os.path.isdir(root / name)]
        if not names:
            raise InputError(f"{root} holds no {set_name} set: wanted folders named after tasks")
        for name in names:
            self._folders[name, set_name] = root / name
            self._sets[name, set_name] = self._listed(name, root / name)

    def _require_apart(self) -> None:
        for (name, set_name), folder in self._folders.items():
            public = self._folders.get((name, "public"))
            if set_name == "hidden" and public and public.samefile(folder):
                raise InputError(f"{folder} is both the public and the hidden set of {name}")

    def _generate(self, name: str) -> None:
        folder = self._settings.state / _GENERATED / name
        rules = self.solver_task(name).generator
        assert rules is not None
        with self._generating:
            if (name, "public") not in self._sets:
                try:
                    remove_tree(folder)
                    write_set(self.solver_task(name), folder, rules.count, PUBLIC_SEED)
                    self._sets[name, "public"] = self._listed(name, folder)
                except InputError as error:
                    raise JudgeError(str(error)) from None

    def _listed(self, name: str, folder: Path) -> dict[str, SetInstance]:
        def instance(member: Member) -> SetInstance:
            paths = tuple(folder / file for file in member.files)
            return SetInstance(self.offers[name].address, paths, dict(member.params))

        members = find_instances(self.solver_task(name), folder, None).members
        return {member.key: instance(member) for member in members}


def _load(instance: SetInstance) -> Instance:
    try:
        return load_instance(instance.address, instance.paths)
    except InputError as error:  # The server's own file is not the caller's input.
        raise JudgeError(str(error)) from None


def _offers(settings: Settings) -> Iterator[Offer]:
    """Where two have one id, the later wins."""
    upstream = lean.ids_in_checkout(settings.upstream) if settings.upstream else []
    if settings.upstream and not upstream:
        raise InputError(f"{settings.upstream} is no checkout of TCSExam: it has no Lean task")
    for address in [*sorted({*known_names(), *upstream}), *map(str, settings.task_folders)]:
        yield Offer(address, find_task(address, settings.upstream))
