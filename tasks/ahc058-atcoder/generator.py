"""Yields and costs spread over two decades, with each level 500 times dearer than the one below."""

import numpy as np
from numpy.typing import NDArray
from tcsexam_fast._tasks.generating.text import line, rows

from tcsexam_fast import Generated

NUM_TYPES = 10
NUM_LEVELS = 4
LEVEL_FACTOR = 500
# The sample play waits until so many turns are left, which keeps it far from wrapping around.
ACTIVE_TURNS = 500


def generate(rng: np.random.Generator, size: int, index: int) -> Generated:
    yields = np.sort(np.rint(10 ** rng.uniform(0, 2, NUM_TYPES)).astype(np.int64))
    yields[0] = 1
    scales = yields * LEVEL_FACTOR ** np.arange(NUM_LEVELS)[:, None]
    costs = np.rint(scales * 10 ** rng.uniform(0, 2, scales.shape)).astype(np.int64)
    costs[0, 0] = 1
    active = min(size, ACTIVE_TURNS)
    return Generated(
        files=(line(NUM_TYPES, NUM_LEVELS, size, 1) + line(*yields) + rows(costs),),
        answer=(line(-1) * (size - active) + _random_play(rng, yields, costs, active),),
    )


def _random_play(
    rng: np.random.Generator, yields: NDArray[np.int64], costs: NDArray[np.int64], turns: int
) -> bytes:
    counts, powers = np.ones_like(costs), np.zeros_like(costs)
    apples = 1
    actions: list[bytes] = []
    for _ in range(turns):
        affordable = np.argwhere(costs * (powers + 1) <= apples)
        if len(affordable) and (not actions or rng.random() < 0.5):
            machine = tuple(rng.choice(affordable))
            powers[machine] += 1
            apples -= int(costs[machine] * powers[machine])
            actions.append(line(*machine))
        else:
            actions.append(line(-1))
        output = counts * powers
        apples += int(yields @ output[0])
        counts[:-1] += output[1:]
    return b"".join(actions)
