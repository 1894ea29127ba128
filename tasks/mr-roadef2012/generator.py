"""Draws two assignments, and then capacities, spreads and dependencies that both of them meet.

Beyond the easy instances, the second has no cost but that of its moves.
"""

import math

import numpy as np
from numpy.typing import NDArray
from tcsexam_fast._tasks.generating.text import line, rows

from tcsexam_fast import Generated

Integers = NDArray[np.int64]

MOVE_WEIGHTS = (1, 10, 100)
LOAD_WEIGHT = 10
LARGEST_SERVICE = 20
MOVED_SHARE = 0.3


def generate(rng: np.random.Generator, size: int, index: int, difficulty: str) -> Generated:
    # The move matrix then grows in step with the processes.
    num_machines = max(4, min(size // 4, 7 * math.isqrt(size)))
    num_resources = (2, 3, 6, 12)[index % 4]
    transient = rng.random(num_resources) < 1 / 3
    neighbourhoods = rng.integers(0, min(num_machines, 5), num_machines)
    locations = rng.integers(0, min(num_machines, 25), num_machines)
    services, initial, planted = _assignments(rng, size, num_machines)

    demands = rng.lognormal(9, 1, (size, num_resources)).clip(1, 200_000).astype(np.int64)
    before, after, vacated = np.zeros((3, num_machines, num_resources), np.int64)
    np.add.at(before, initial, demands)
    np.add.at(after, planted, demands)
    np.add.at(vacated, initial, demands * transient * (initial != planted)[:, None])
    needed = np.maximum(np.maximum(before, after + vacated), before.mean(axis=0))
    capacities = np.ceil(needed * rng.uniform(1.0, 1.3, needed.shape)).astype(np.int64)
    safety = (capacities * rng.uniform(0.5, 0.8, needed.shape)).astype(np.int64)
    is_easy = difficulty == "easy"
    safety = safety if is_easy else after
    move_costs = (
        (locations[:, None] != locations) + np.int8(1) - np.eye(num_machines, dtype=np.int8)
    )

    assignments = (initial, planted)
    balances = [(0, 1, int(rng.integers(1, 4)), LOAD_WEIGHT)] if index % 2 == 0 and is_easy else []
    model = [
        line(num_resources),
        rows(np.column_stack([transient, np.full(num_resources, LOAD_WEIGHT)])),
        line(num_machines),
        rows(np.column_stack([neighbourhoods, locations, capacities, safety, move_costs])),
        _service_lines(
            rng,
            [_places(services, locations[machines]) for machines in assignments],
            [_places(services, neighbourhoods[machines]) for machines in assignments],
        ),
        line(size),
        rows(np.column_stack([services, demands, rng.integers(1, 4, size)])),
        line(len(balances)),
        *(line(*balance) for balance in balances),
        line(*MOVE_WEIGHTS),
    ]
    return Generated(
        files=(b"".join(model), line(*initial)), answer=(line(*planted),), is_optimal=is_easy
    )


def _assignments(rng: np.random.Generator, size: int, num_machines: int) -> Integers:
    """Three rows: each process's service, initial machine and planted machine."""
    largest = min(LARGEST_SERVICE, num_machines // 2)
    parts: list[Integers] = []
    while size:
        count = min(size, largest, int(rng.geometric(0.25)))
        machines = rng.choice(num_machines, (2, count), replace=False)
        planted = np.where(rng.random(count) < MOVED_SHARE, machines[1], machines[0])
        parts.append(np.stack([np.full(count, len(parts)), machines[0], planted]))
        size -= count
    return rng.permutation(np.hstack(parts), axis=1)


def _places(services: Integers, places: Integers) -> list[int]:
    """For each service, a bit for each location or neighbourhood that it occupies."""
    masks = np.zeros(services.max() + 1, np.int64)
    np.bitwise_or.at(masks, services, 1 << places)
    return list(map(int, masks))


def _service_lines(
    rng: np.random.Generator, locations: list[list[int]], neighbourhoods: list[list[int]]
) -> bytes:
    count = len(locations[0])
    lines = [line(count)]
    for service, candidates in enumerate(rng.integers(0, count, (count, 4)).tolist()):
        spread = min(masks[service].bit_count() for masks in locations)
        needed = [
            other
            for other in sorted(set(candidates) - {service})
            if all(masks[service] & ~masks[other] == 0 for masks in neighbourhoods)
        ]
        lines.append(line(spread - int(rng.integers(2)), len(needed), *needed))
    return b"".join(lines)
