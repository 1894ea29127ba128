"""Stacks of valid witnesses, for `bench`.

A stack holds copies of one object, each shuffled in a way that keeps its value, so that no branch
predictor can learn the input. The object is a task's baseline, unless that is too plain.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, DTypeLike

from tcsexam_fast._catalogue.find import find_task
from tcsexam_fast._catalogue.task import BUNDLED

from . import objects
from .checking import WitnessChecker
from .task import BASELINE_FILE, ConstructionTask
from .witness import Array


def baseline_of(task: str) -> Callable[[Generator], ArrayLike]:
    def read(rng: Generator) -> ArrayLike:
        found = find_task(task)
        assert isinstance(found, ConstructionTask)
        witness = WitnessChecker.of(found, None).reader.one(BUNDLED / task / BASELINE_FILE)
        assert not isinstance(witness, Exception)
        return objects.number_rows(witness)

    return read


def relabelled(rng: Generator, matrix: Array) -> Array:
    order = rng.permutation(len(matrix))
    return matrix[order][:, order]


def renumbered(rng: Generator, edges: Array) -> Array:
    """Sorted, as the edge lists that programs write are."""
    return np.unique(np.sort(rng.permutation(edges.max() + 1)[edges], axis=1), axis=0)


def shuffled(rng: Generator, rows: Array) -> Array:
    return rng.permutation(rng.permutation(rows), axis=1)


@dataclass(frozen=True, slots=True)
class Recipe:
    make: Callable[[Generator], ArrayLike]
    entry_type: DTypeLike
    shuffle: Callable[[Generator, Array], ArrayLike]
    params: Mapping[str, object] = field(default_factory=dict)
    """The family's, at which the object that `make` gives is valid."""
    copies: int = 256

    def stack(self, original: ArrayLike | None = None, copies: int | None = None) -> Array:
        """Copies of the given object, or else of the recipe's own."""
        rng = np.random.default_rng(0)
        array = np.array(self.make(rng) if original is None else original, self.entry_type)
        variants = [self.shuffle(rng, array) for _ in range(copies or self.copies)]
        return np.array(variants, self.entry_type)
