"""Stacks of valid witnesses.

A stack holds copies of one object, each shuffled in a way that keeps its value, so that no branch
predictor can learn the input. The object is a task's baseline, unless that is too plain.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import combinations, product

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, DTypeLike

from tcsexam_fast._catalogue.find import find_task
from tcsexam_fast._catalogue.task import BUNDLED
from tcsexam_fast._verify.constructions import objects
from tcsexam_fast._verify.constructions.checking import Judge
from tcsexam_fast._verify.constructions.task import BASELINE_FILE, ConstructionTask
from tcsexam_fast._verify.constructions.witness import Array

_GOLAY_POLYNOMIAL = (1, 0, 1, 0, 1, 1, 1, 0, 0, 0, 1, 1)


def field_squares(prime: int, count: int) -> Array:
    cells = np.arange(prime)
    return np.array([(slope * cells[:, None] + cells) % prime for slope in range(1, count + 1)])


def random_stabilizer(rng: Generator, qubits: int, count: int) -> Array:
    """Single Z operators, scrambled by random symplectic transvections. Entries are X + 2 Z."""
    rows = np.eye(count, 2 * qubits, qubits, dtype=np.int64)
    for _ in range(6 * qubits):
        vector = rng.integers(0, 2, 2 * qubits)
        rows ^= np.outer(rows @ np.roll(vector, qubits) % 2, vector)
    return rows[:, :qubits] + 2 * rows[:, qubits:]


def _golay_words(rng: Generator) -> ArrayLike:
    messages = rng.permutation(list(product((0, 1), repeat=12)))[:136]
    words = np.array([np.convolve(message, _GOLAY_POLYNOMIAL) for message in messages])
    return np.array(np.column_stack([words, words.sum(axis=1)]) % 2)


def _checkerboard_roots(rng: Generator) -> ArrayLike:
    pairs = combinations(np.eye(13, dtype=np.int64), 2)
    return [a * one + b * other for one, other in pairs for a, b in product((1, -1), repeat=2)]


def _shaken_grid(rng: Generator) -> ArrayLike:
    centres = np.array(list(product((np.arange(10) + 0.5) / 10, repeat=2)))
    return np.array(centres + rng.uniform(-0.001, 0.001, centres.shape))


def _projective_plane(rng: Generator) -> ArrayLike:
    """The incidence graph of the plane of order 11, which is the (12,6) cage."""
    points = np.array([p for p in product(range(11), repeat=3) if next(filter(None, p), 0) == 1])
    point, line = np.nonzero(points @ points.T % 11 == 0)
    return np.column_stack([point, len(points) + line])


def _baseline(task: str) -> Callable[[Generator], ArrayLike]:
    def read(rng: Generator) -> ArrayLike:
        found = find_task(task)
        assert isinstance(found, ConstructionTask)
        witness = Judge.of(found, None).reader.one(BUNDLED / task / BASELINE_FILE)
        assert not isinstance(witness, Exception)
        return objects.number_rows(witness)

    return read


def _relabelled(rng: Generator, matrix: Array) -> Array:
    order = rng.permutation(len(matrix))
    return matrix[order][:, order]


def _renumbered(rng: Generator, edges: Array) -> Array:
    """Sorted, as the edge lists that programs write are."""
    return np.unique(np.sort(rng.permutation(edges.max() + 1)[edges], axis=1), axis=0)


def _shuffled(rng: Generator, rows: Array) -> Array:
    return rng.permutation(rng.permutation(rows), axis=1)


def _recoloured(rng: Generator, rows: Array) -> ArrayLike:
    return np.array(rows[0] ^ rng.integers(2, dtype=np.uint8))[:: rng.choice([1, -1])]


def _relettered(rng: Generator, squares: Array) -> ArrayLike:
    return [rng.permutation(len(square))[square] for square in squares]


def _mirrored(rng: Generator, network: Array) -> ArrayLike:
    return network.max() - network[:, ::-1] if rng.integers(2) else network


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
        shuffled = [self.shuffle(rng, array) for _ in range(copies or self.copies)]
        return np.array(shuffled, self.entry_type)


RECIPES = {
    "binary-code": Recipe(_golay_words, np.uint8, _shuffled, {"distance": 8}),
    "cage": Recipe(_projective_plane, np.int64, _renumbered),
    "capset": Recipe(_baseline("capset-d7"), np.uint8, _shuffled),
    "circles-in-square": Recipe(_shaken_grid, float, _shuffled),
    "covering-code": Recipe(_baseline("covering-code-k10"), np.uint8, _shuffled, {"radius": 1}),
    "girth5": Recipe(_baseline("ex-c3c4-maxedges"), np.int64, _renumbered),
    "kissing": Recipe(_checkerboard_roots, np.int64, _shuffled, copies=16),
    "mols": Recipe(lambda rng: field_squares(23, 7), np.uint8, _relettered),
    "quantum-code": Recipe(lambda rng: random_stabilizer(rng, 25, 18), np.uint8, _shuffled),
    "ramsey": Recipe(_baseline("ramsey-r55"), np.uint8, _relabelled, {"s": 5, "t": 5}),
    "sorting-network": Recipe(_baseline("sorting-network-size"), np.int64, _mirrored),
    "spherical-code": Recipe(_baseline("spherical-code-d3-n50"), float, _shuffled),
    "tsp-gap": Recipe(_baseline("tsp-gap"), np.int64, _relabelled, copies=2),
    "vdw": Recipe(_baseline("vdw-w27"), np.uint8, _recoloured, {"k": 7}, copies=32),
}
