"""Makes instance sets from a seed, with the task's own `generator.py`."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tcsexam_fast._base.errors import InputError, JudgeError, require_positive
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._catalogue.find import find_solver_task
from tcsexam_fast._catalogue.task import script_fault
from tcsexam_fast._verify.answers.task import SolverTask

REFERENCE_FILE = "reference.json"
_SCRIPT = "generator.py"


@dataclass(frozen=True, slots=True)
class Generated:
    """What `generate(rng, size, index)` in a task's generator.py returns."""

    files: tuple[bytes, ...]
    """The instance's files, in the order of task.toml."""
    answer: tuple[bytes, ...] | None = None
    """The files of some valid answer. It is never written into an instance set."""
    best_known: int | float | None = None
    """K, where the construction proves an optimum."""


def generate(
    task: PathLike, *, count: int, seed: int | str, out: PathLike, size: int | None = None
) -> tuple[Path, ...]:
    """Write `count` instances and a reference.json into a new or empty folder.

    Returns the path of each instance's first file. The seed is written nowhere, so a set stays
    hidden as long as its seed cannot be guessed.
    """
    found = find_solver_task(task)
    require_positive("count", count)
    if seed == "":
        raise InputError("the seed is empty, so anyone could make the same instances")
    make = instance_maker(found, seed, size)
    folder = Path(out)
    digits = max(4, len(str(count - 1)))
    paths = []
    entries = {}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise InputError(f"the folder {folder} is not empty; name a new one")
        for index in range(count):
            name = f"g{index:0{digits}}"
            made = make(index)
            files = [folder / pattern.format(name=name) for pattern in found.instance.files]
            for path, content in zip(files, made.files, strict=True):
                path.write_bytes(content)
            paths.append(files[0])
            known = {} if made.best_known is None else {"K": made.best_known}
            entries[found.instance.key.format(name=name)] = known
        (folder / REFERENCE_FILE).write_text(json.dumps({"instances": entries}, indent=1) + "\n")
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None
    return tuple(paths)


def instance_maker(
    task: SolverTask, seed: int | str, size: int | None = None
) -> Callable[[int], Generated]:
    """A function from an index to that instance of the set. It does not depend on the count."""
    import numpy as np

    rules = task.generator
    if rules is None:
        raise InputError(f"{task.id} has no generator; give a folder of instances")
    size = rules.size if size is None else size
    if not rules.min_size <= size <= rules.max_size:
        raise InputError(
            f"the size for {task.id} ({rules.size_means}) must be "
            f"from {rules.min_size} to {rules.max_size}, not {size}"
        )
    script, path = task.script(_SCRIPT), task.folder / _SCRIPT
    num_files = len(task.instance.files)

    def make(index: int) -> Generated:
        digest = hashlib.sha256(json.dumps([task.id, str(seed), index]).encode()).digest()
        try:
            made = script.generate(np.random.default_rng(int.from_bytes(digest)), size, index)
        except Exception as error:
            raise JudgeError(f"the generator failed: {script_fault(path, error)}") from error
        if (
            not isinstance(made, Generated)
            or not isinstance(made.files, tuple | list)
            or len(made.files) != num_files
            or not all(isinstance(file, bytes | bytearray | memoryview) for file in made.files)
        ):
            raise JudgeError(
                f"{path} must return a Generated whose `files` is a tuple of {num_files} "
                f"bytes object(s), not {made!r:.80}"
            )
        return made

    return make
