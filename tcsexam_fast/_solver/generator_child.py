"""Calls a task's generator: in a worker process, unless the task is a bundled one."""

import inspect
import math
import numbers
from collections.abc import Mapping
from types import ModuleType

import numpy as np

from tcsexam_fast._solver.generated import Generated


def has_difficulties(generator: ModuleType) -> bool:
    return "difficulty" in inspect.signature(generator.generate).parameters


def make(
    generator: ModuleType,
    seed: int,
    size: int,
    index: int,
    keywords: Mapping[str, str],
    num_files: int,
) -> Generated | str:
    """The instance in built-in types, or else what the generator should have returned."""
    made = generator.generate(np.random.default_rng(seed), size, index, **keywords)
    if (
        not isinstance(made, Generated)
        or not _are_files(made.files)
        or len(made.files) != num_files
    ):
        return f"`files` is a tuple of {num_files} bytes object(s), not {made!r:.80}"
    best: object = made.best_known
    if isinstance(best, np.ndarray | np.generic) and best.ndim == 0:
        best = best.item()
    if isinstance(best, numbers.Integral):
        best = int(best)
    elif isinstance(best, numbers.Real) and math.isfinite(best):
        best = float(best)
    elif best is not None:
        return f"`best_known` is a finite number or None, not {best!r:.80}"
    answer = tuple(map(bytes, made.answer)) if made.answer and _are_files(made.answer) else None
    return Generated(tuple(map(bytes, made.files)), answer, best, bool(made.is_optimal))


def _are_files(files: object) -> bool:
    return isinstance(files, tuple | list) and all(
        isinstance(file, bytes | bytearray | memoryview) for file in files
    )
