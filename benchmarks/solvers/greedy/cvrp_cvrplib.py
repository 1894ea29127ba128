"""Sweeps around the depot to fill the vehicles, and drives each to its nearest customer in turn.

Where that needs more vehicles than there are, the rest overload the lightest ones, and customers
are then exchanged between routes until every load fits.
"""

import math
import random
import re
import sys
from itertools import takewhile

MAX_EXCHANGES = 2_000_000


def section(text: str, title: str, width: int) -> list[list[float]]:
    words = text.partition(title)[2].replace(":", " ").split()
    numbers = list(map(float, takewhile(lambda word: not word[0].isalpha(), words)))
    return [numbers[start : start + width] for start in range(0, len(numbers), width)]


class Fleet:
    def __init__(self, capacity: int, size: float, demands: dict[int, int]) -> None:
        self.capacity, self.size, self.demands = capacity, size, demands
        self.routes: list[list[int]] = [[]]
        self.loads = [0]

    def add(self, customer: int) -> None:
        chosen = len(self.routes) - 1
        if self.loads[chosen] + self.demands[customer] > self.capacity:
            if len(self.routes) < self.size:
                self.routes.append([])
                self.loads.append(0)
            chosen = self.loads.index(min(self.loads)) if self.routes[-1] else chosen + 1
        self.routes[chosen].append(customer)
        self.loads[chosen] += self.demands[customer]

    def overload(self, route: int, change: int = 0) -> int:
        return max(0, self.loads[route] + change - self.capacity)

    def repair(self) -> None:
        """Makes random exchanges of up to two customers a side that add no overload."""
        chance = random.Random(0)
        count = len(self.routes)
        excess = sum(map(self.overload, range(count)))
        for _ in range(MAX_EXCHANGES):
            if excess == 0:
                return
            a, b = chance.sample(range(count), 2)
            given, taken = (
                chance.sample(self.routes[r], min(len(self.routes[r]), chance.randrange(3)))
                for r in (a, b)
            )
            shift = sum(self.demands[c] for c in given) - sum(self.demands[c] for c in taken)
            change = self.overload(a, -shift) + self.overload(b, shift)
            change -= self.overload(a) + self.overload(b)
            if change <= 0:
                self.routes[a] = [c for c in self.routes[a] if c not in given] + taken
                self.routes[b] = [c for c in self.routes[b] if c not in taken] + given
                self.loads[a] -= shift
                self.loads[b] += shift
                excess += change


def nearest_first(customers: list[int], depot: int, points: dict[int, complex]) -> list[int]:
    path, left = [depot], set(customers)
    while left:
        path.append(min(left, key=lambda customer: abs(points[customer] - points[path[-1]])))
        left.remove(path[-1])
    return path[1:]


def main() -> None:
    text = sys.stdin.buffer.read().decode(errors="replace")
    capacity = int(re.findall(r"CAPACITY[\s:]+(\d+)", text)[-1])
    named = re.search(r"NAME[\s:]+\S*-k(\d+)\s", text)
    depot = next(int(node) for (node,) in reversed(section(text, "DEPOT_SECTION", 1)) if node > 0)
    demands = {int(node): int(demand) for node, demand in section(text, "DEMAND_SECTION", 2)}
    points = dict.fromkeys(demands, 0j)
    points |= {int(node): complex(x, y) for node, x, y in section(text, "NODE_COORD_SECTION", 3)}

    def angle(customer: int) -> float:
        offset = points[customer] - points[depot]
        return math.atan2(offset.imag, offset.real)

    fleet = Fleet(
        capacity, (named and int(named[1])) or math.inf, dict.fromkeys(points, 0) | demands
    )
    for customer in sorted(points.keys() - {depot}, key=angle):
        fleet.add(customer)
    fleet.repair()
    routes = [nearest_first(route, depot, points) for route in fleet.routes if route]
    print(len(routes))
    for route in routes:
        print(len(route), *route)


if __name__ == "__main__":
    main()
