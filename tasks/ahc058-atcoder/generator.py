"""Yields and costs spread over two decades, with each level 500 times dearer than the one below."""

from math import comb

import numpy as np
from numpy.typing import NDArray
from tcsexam_fast._tasks.generating.text import line, rows

from tcsexam_fast import Generated

NUM_TYPES = 10
NUM_LEVELS = 4
LEVEL_FACTOR = 500
# The sample play waits until so many turns are left, which keeps it far from wrapping around.
ACTIVE_TURNS = 500
NUM_POLICIES, SPREADS = 32, (1.0, 0.3, 0.1, 0.05)
MAX_APPLES = 2.0**62


def generate(rng: np.random.Generator, size: int, index: int, difficulty: str) -> Generated:
    yields = np.sort(np.rint(10 ** rng.uniform(0, 2, NUM_TYPES)).astype(np.int64))
    yields[0] = 1
    scales = yields * LEVEL_FACTOR ** np.arange(NUM_LEVELS)[:, None]
    costs = np.rint(scales * 10 ** rng.uniform(0, 2, scales.shape)).astype(np.int64)
    costs[0, 0] = 1
    active = min(size, ACTIVE_TURNS)
    instance = line(NUM_TYPES, NUM_LEVELS, size, 1) + line(*yields) + rows(costs)
    if difficulty == "easy":
        play = _random_play(rng, yields, costs, active)
    else:
        play = _evolved_play(rng, yields, costs, active)
    answer = line(-1) * (size - active) + play
    return Generated((instance,), (answer,), is_optimal=difficulty == "easy")


def _evolved_play(
    rng: np.random.Generator, yields: NDArray[np.int64], costs: NDArray[np.int64], turns: int
) -> bytes:
    """The best of a few generations of policies. The first policy is the baseline's."""
    best = np.zeros(2 + costs.size)
    for spread in SPREADS:
        shape = NUM_POLICIES, len(best)
        is_changed = rng.random(shape) < rng.random((NUM_POLICIES, 1))
        policies = best + spread * rng.normal(size=shape) * is_changed
        policies[0] = best
        apples, actions = _play_all(yields, costs, turns, policies)
        best = policies[apples.argmax()]
    chosen = actions[:, apples.argmax()].tolist()
    return b"".join(line(-1) if each < 0 else line(*divmod(each, NUM_TYPES)) for each in chosen)


def _play_all(
    yields: NDArray[np.int64], costs: NDArray[np.int64], turns: int, policies: NDArray[np.float64]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """A policy says how much the price counts, how long it waits, and how it likes each machine."""
    count, each = len(policies), np.arange(len(policies))
    thrift, patience, likings = abs(policies[:, :1]), 10 * abs(policies[:, 1:2]), policies[:, 2:]
    counts, powers = (np.full((count, *costs.shape), start) for start in (1, 0))
    apples, actions = np.ones(count, np.int64), []
    for left in range(turns, 0, -1):
        factors = (
            yields * counts * np.array([[float(comb(left, k + 1))] for k in range(NUM_LEVELS)])
        )
        now = (factors * powers.cumprod(axis=1)).sum(axis=1)
        raised = (powers[:, None] + np.eye(NUM_LEVELS)[:, :, None]).cumprod(axis=2)
        gains = ((factors[:, None] * raised).sum(axis=2) - now[:, None]).reshape(count, -1)
        prices = (costs * (powers + 1)).reshape(count, -1)
        income = (counts[:, 0] * powers[:, 0]) @ yields
        worth = np.log((gains - prices).clip(min=1)) - thrift * np.log(prices) + likings
        worth[(gains <= prices) | (prices > apples[:, None] + patience * income[:, None])] = -np.inf
        worth[gains + (now.sum(axis=1) + apples)[:, None] > MAX_APPLES] = -np.inf
        machines = worth.argmax(axis=1)
        buys = (worth[each, machines] > -np.inf) & (prices[each, machines] <= apples)
        actions.append(np.where(buys, machines, -1))
        apples -= buys * prices[each, machines]
        powers.reshape(count, -1)[each, machines] += buys
        output = counts * powers
        apples += output[:, 0] @ yields
        counts[:, :-1] += output[:, 1:]
    return apples, np.array(actions)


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
