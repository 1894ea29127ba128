"""Offers each process a few machines, and makes the first move that is legal and lowers the cost.

A process moves at most once and stays in its neighbourhood, so no dependency can break.
"""

import random
import sys
from collections import defaultdict
from itertools import islice
from pathlib import Path

OFFERS = 4
MAX_PROCESSES = 10_000


class Centre:
    def __init__(self, model: Path, assignment: Path) -> None:
        with model.open(encoding="utf-8-sig") as lines:
            numbers = (int(word) for line in lines for word in line.split())

            def take(count: int) -> list[int]:
                return list(islice(numbers, count))

            self.resources = [take(2) for _ in range(next(numbers))]
            width = len(self.resources)
            count = next(numbers)
            machines = [(take(2), take(width), take(width), take(count)) for _ in range(count)]
            services = [(next(numbers), take(next(numbers))) for _ in range(next(numbers))]
            self.processes = [take(width + 2) for _ in range(next(numbers))]
            self.balances = [take(4) for _ in range(next(numbers))]
            self.process_weight, self.service_weight, self.machine_weight = take(3)
        places, self.capacities, self.safety, self.move_costs = zip(*machines, strict=True)
        self.neighbourhoods, self.locations = zip(*places, strict=True)
        self.least_spreads = [spread for spread, _ in services]
        self.placed = list(map(int, assignment.read_text(encoding="utf-8-sig").split()))
        self.usage = [[0] * width for _ in machines]
        self.hosts: list[set[int]] = [set() for _ in services]
        for (service, *demand, _), machine in zip(self.processes, self.placed, strict=True):
            self.usage[machine] = added(self.usage[machine], demand)
            self.hosts[service].add(machine)
        self.room = [added(self.capacities[m], self.usage[m], -1) for m in range(count)]

    def cost(self, machine: int, usage: list[int]) -> int:
        excess = added(usage, self.safety[machine], -1)
        free = added(self.capacities[machine], usage, -1)
        load = sum(weight * max(0, excess[r]) for r, (_, weight) in enumerate(self.resources))
        return load + sum(w * max(0, t * free[r1] - free[r2]) for r1, r2, t, w in self.balances)

    def try_move(self, process: int, new: int) -> bool:
        service, *demand, move_cost = self.processes[process]
        old = self.placed[process]
        room = added(self.room[new], demand, -1)
        if new in self.hosts[service] or min(room) < 0:
            return False
        hosts = self.hosts[service] - {old} | {new}
        if len({self.locations[host] for host in hosts}) < self.least_spreads[service]:
            return False
        relieved, loaded = added(self.usage[old], demand, -1), added(self.usage[new], demand)
        gain = self.cost(old, self.usage[old]) - self.cost(old, relieved)
        gain += self.cost(new, self.usage[new]) - self.cost(new, loaded)
        price = self.process_weight * move_cost + self.machine_weight * self.move_costs[old][new]
        if gain <= price + self.service_weight:
            return False
        freed = [0 if transient else demand[r] for r, (transient, _) in enumerate(self.resources)]
        self.room[old], self.room[new] = added(self.room[old], freed), room
        self.usage[old], self.usage[new] = relieved, loaded
        self.hosts[service], self.placed[process] = hosts, new
        return True


def added(first: list[int], second: list[int], times: int = 1) -> list[int]:
    return [a + times * b for a, b in zip(first, second, strict=True)]


def main() -> None:
    model, assignment, answer = map(Path, sys.argv[1:4])
    answer.write_bytes(assignment.read_bytes())  # It counts if time runs out.
    centre = Centre(model, assignment)
    nearby = defaultdict(list)
    for machine, neighbourhood in enumerate(centre.neighbourhoods):
        nearby[neighbourhood].append(machine)
    chance = random.Random(0)
    for process, machine in enumerate(centre.placed[:MAX_PROCESSES]):
        for offer in chance.choices(nearby[centre.neighbourhoods[machine]], k=OFFERS):
            if centre.try_move(process, offer):
                break
    answer.write_text(" ".join(map(str, centre.placed)) + "\n")


if __name__ == "__main__":
    main()
