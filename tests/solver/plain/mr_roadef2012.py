from collections import Counter
from itertools import islice

from tests.solver.kit import require


def value(model, assignment, answer):
    numbers = map(int, model.split())

    def take(count):
        return list(islice(numbers, count))

    resources = [take(2) for _ in range(next(numbers))]
    width, count = len(resources), next(numbers)
    machines = [(*take(2), take(width), take(width), take(count)) for _ in range(count)]
    neighbourhood, location, capacity, safety, move_cost = zip(*machines, strict=True)
    services = [(next(numbers), take(next(numbers))) for _ in range(next(numbers))]
    processes = [(next(numbers), take(width), next(numbers)) for _ in range(next(numbers))]
    balances = [take(4) for _ in range(next(numbers))]
    process_weight, service_weight, machine_weight = numbers

    use = [[0] * width for _ in machines]
    held = [[0] * width for _ in machines]
    hosts = [[] for _ in services]
    moved = Counter()
    total = 0
    olds, news = map(int, assignment.split()), map(int, answer.split())
    for (service, demand, price), old, new in zip(processes, olds, news, strict=True):
        require(0 <= new < count)
        hosts[service].append(new)
        total += machine_weight * move_cost[old][new]
        for r in range(width):
            use[new][r] += demand[r]
        if old != new:
            moved[service] += 1
            total += process_weight * price
            for r in range(width):
                held[old][r] += demand[r]
    total += service_weight * max(moved.values(), default=0)

    areas = [{neighbourhood[m] for m in own} for own in hosts]
    for (spread, needed), own, area in zip(services, hosts, areas, strict=True):
        require(len(set(own)) == len(own))
        require(len({location[m] for m in own}) >= spread)
        require(all(area <= areas[other] for other in needed))
    for m in range(count):
        for r, (transient, weight) in enumerate(resources):
            require(use[m][r] + transient * held[m][r] <= capacity[m][r])
            total += weight * max(0, use[m][r] - safety[m][r])
        for r1, r2, target, weight in balances:
            lack = target * (capacity[m][r1] - use[m][r1]) - (capacity[m][r2] - use[m][r2])
            total += weight * max(0, lack)
    return total
