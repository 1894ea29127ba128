"""Towns whose demands fill a whole number of vehicles exactly, in one hidden way.

Most of a route is the way to its town and back, so room that is left over costs dearly.
"""

from itertools import permutations

import numpy as np
from numpy.typing import NDArray
from tcsexam_fast._tasks.generating import planted
from tcsexam_fast._tasks.generating.text import line, rows
from tcsexam_fast._tasks.generating.tsplib import clustered, header, node_section, scattered

from tcsexam_fast import Generated

DEMAND_RANGES = ((1, 100), (1, 10), (50, 100), (1, 1), (5, 10))
SIDE = 1_000
FAMILIES = ((3, 12, 0.5), (4, 8, 0.0), (5, 6, 0.5))
"""The customers of a route, the routes of a town, and where the depot lies on the diagonal."""
WIDE_SIDE, TOWN_RADIUS, CAPACITY = 10_000, 40, 1_000


def generate(rng: np.random.Generator, size: int, index: int, difficulty: str) -> Generated:
    return (_easy if difficulty == "easy" else _hard)(rng, size, index)


def _easy(rng: np.random.Generator, size: int, index: int) -> Generated:
    """Customers in the manner of the X set, with as many vehicles as a random packing needs."""
    least, most = DEMAND_RANGES[index % len(DEMAND_RANGES)]
    points = (clustered if index % 2 else scattered)(rng, size + 1, SIDE)
    demands = rng.integers(least, most + 1, size + 1)
    depot, *customers = rng.permutation(size + 1).tolist()
    demands[depot] = 0
    route_length = rng.uniform(min(5, size / 4), min(20, size / 2))
    capacity = max(most, int(route_length * demands.mean()))

    routes: list[list[int]] = [[]]
    room = capacity
    for customer, demand in zip(customers, demands[customers].tolist(), strict=True):
        if demand > room:
            routes.append([])
            room = capacity
        routes[-1].append(customer + 1)
        room -= demand

    instance = [
        header(NAME=f"random-n{size + 1}-k{len(routes)}", TYPE="CVRP", DIMENSION=size + 1),
        header(EDGE_WEIGHT_TYPE="EUC_2D", CAPACITY=capacity),
        node_section("NODE_COORD_SECTION", points),
        node_section("DEMAND_SECTION", demands),
        *map(line, ("DEPOT_SECTION", depot + 1, -1, "EOF")),
    ]
    answer = line(len(routes)) + b"".join(line(len(route), *route) for route in routes)
    return Generated(files=(b"".join(instance),), answer=(answer,))


def _hard(rng: np.random.Generator, size: int, index: int) -> Generated:
    width, routes_per_town, depot_share = FAMILIES[index % len(FAMILIES)]
    width = min(width, size)
    count = size // width
    demands = planted.exact_shares(rng, CAPACITY, count, width)
    towns = scattered(rng, -(-count // routes_per_town), WIDE_SIDE) + 10 * TOWN_RADIUS
    offsets = rng.normal(0, TOWN_RADIUS, (count, width, 2)).astype(np.int64)
    points = towns[np.arange(count) // routes_per_town, None] + offsets
    depot = np.full((count, 1, 2), int(depot_share * WIDE_SIDE))

    def length(order: tuple[int, ...]) -> NDArray[np.float64]:
        legs = np.diff(points[:, order], axis=1, prepend=depot, append=depot)
        return np.asarray(np.linalg.norm(legs, axis=2).sum(axis=1))

    orders = list(permutations(range(width)))
    best = np.array(orders)[np.argmin(list(map(length, orders)), axis=0)]
    shuffle = rng.permutation(demands.size)
    routes = np.take_along_axis(np.argsort(shuffle).reshape(count, width), best, axis=1) + 2
    instance = [
        header(NAME=f"towns-n{demands.size + 1}", TYPE="CVRP", DIMENSION=demands.size + 1),
        header(EDGE_WEIGHT_TYPE="EUC_2D", CAPACITY=CAPACITY),
        node_section("NODE_COORD_SECTION", np.vstack([depot[0], points.reshape(-1, 2)[shuffle]])),
        node_section("DEMAND_SECTION", np.append(0, demands.ravel()[shuffle])),
        *map(line, ("DEPOT_SECTION", 1, -1, "EOF")),
    ]
    answer = line(count) + rows(routes, prefix=f"{width} ")
    return Generated((b"".join(instance),), (answer,), is_optimal=False)
