import math
import re
from itertools import pairwise

from tests.solver.kit import require
from tests.solver.plain.tsplib import parts


def routes_in(answer):
    count, *numbers = map(int, answer.split())
    routes, position = [], 0
    for _ in range(count):
        length = numbers[position]
        require(length >= 1)
        routes.append(numbers[position + 1 : position + 1 + length])
        position += 1 + length
    require(position == len(numbers))
    return routes


def value(instance, answer):
    header, sections = parts(instance)
    points = {int(node): (float(x), float(y)) for node, x, y in sections["NODE_COORD_SECTION"]}
    demands = {int(node): int(demand) for node, demand in sections["DEMAND_SECTION"]}
    depot, capacity = int(sections["DEPOT_SECTION"][0][0]), int(header["CAPACITY"])
    routes = routes_in(answer)
    fleet = re.search(r"-k(\d+)$", header["NAME"])
    require(not fleet or len(routes) <= int(fleet[1]))
    require(sorted([depot, *(node for route in routes for node in route)]) == sorted(points))
    total = 0
    for route in routes:
        require(sum(demands[node] for node in route) <= capacity)
        for (ax, ay), (bx, by) in pairwise(points[node] for node in [depot, *route, depot]):
            total += math.floor(math.hypot(ax - bx, ay - by) + 0.5)
    return total


def damage(random, answer):
    """Moves a customer to any route, or to a new one."""
    try:
        routes = [*routes_in(answer), []]
        customer = random.choice(routes[:-1]).pop()
    except (ValueError, LookupError):
        return answer
    target = random.choice(routes)
    target.insert(random.randint(0, len(target)), customer)
    lines = [" ".join(map(str, [len(route), *route])) for route in routes if route]
    return "\n".join([str(len(lines)), *lines]).encode()
