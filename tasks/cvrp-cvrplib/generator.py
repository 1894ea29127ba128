"""Customers in the manner of the X set, with as many vehicles as a random packing needs."""

import numpy as np
from tcsexam_fast._tasks.generating.text import line
from tcsexam_fast._tasks.generating.tsplib import clustered, header, node_section, scattered

from tcsexam_fast import Generated

DEMAND_RANGES = ((1, 100), (1, 10), (50, 100), (1, 1), (5, 10))
SIDE = 1_000


def generate(rng: np.random.Generator, size: int, index: int) -> Generated:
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
