"""Doses that are the sum of a few hidden shapes with unlike times."""

import numpy as np
from numpy.typing import NDArray

from tcsexam_fast import Generated

LARGEST_DOSES = (10, 7, 15, 12)
NUM_SHAPES = (8, 9, 10)
LONGEST_TIME = 9


def generate(rng: np.random.Generator, size: int, index: int, difficulty: str) -> Generated:
    return (_easy if difficulty == "easy" else _hard)(rng, size, index)


def _easy(rng: np.random.Generator, size: int, index: int) -> Generated:
    """Uniformly random doses. Shapes of time 1 always deliver them in the least total time."""
    doses = rng.integers(LARGEST_DOSES[index % len(LARGEST_DOSES)] + 1, size=(size, size))
    doses[0, 0] = max(1, doses[0, 0])

    longest = doses.max()
    beam_time = np.diff(doses, prepend=0).clip(min=0).sum(axis=1).max()
    longer_shapes = ", 0" * (longest - 1)
    exposures = ", ".join(f"{dose}{longer_shapes}" for dose in doses.ravel().tolist())
    answer = (
        f"N = [{beam_time}{longer_shapes}];\n"
        f"Q = array3d(1..{size}, 1..{size}, 1..{longest}, [{exposures}]);\n"
    )
    return Generated(files=(_instance(doses),), answer=(answer.encode(),))


def _hard(rng: np.random.Generator, size: int, index: int) -> Generated:
    times = rng.integers(1, LONGEST_TIME + 1, NUM_SHAPES[index % len(NUM_SHAPES)])
    ends = np.sort(rng.integers(0, size + 1, (len(times), size, 2, 1)), axis=2)
    # In one row all shapes share a cell, so that the doses need all of their time.
    row, middle = rng.integers(size), size // 2
    ends[:, row, 0] %= middle + 1
    ends[:, row, 1] = rng.integers(middle + 1, size + 1, (len(times), 1))
    is_open = (ends[:, :, 0] <= np.arange(size)) & (np.arange(size) < ends[:, :, 1])
    doses = np.tensordot(times, is_open, 1)
    of_time = (times[:, None] == np.arange(1, doses.max() + 1)).astype(np.int64)
    shapes, exposures = (
        ", ".join(map(str, each.ravel().tolist()))
        for each in (of_time.sum(axis=0), np.tensordot(is_open, of_time, (0, 0)))
    )
    answer = (
        f"N = [{shapes}];\nQ = array3d(1..{size}, 1..{size}, 1..{doses.max()}, [{exposures}]);\n"
    )
    return Generated((_instance(doses),), (answer.encode(),), len(times), is_optimal=False)


def _instance(doses: NDArray[np.int64]) -> bytes:
    table = " |\n".join(", ".join(map(str, row)) for row in doses.tolist())
    return f"m = {len(doses)};\nn = {len(doses)};\n\nIntensity = [|\n{table}\n|];\n".encode()
