import re
from itertools import pairwise

from tests.solver.kit import require

ROW = re.compile(rb"\s*[+-]?\d")


def value(instance, answer):
    num_jobs, num_machines, *numbers = map(int, instance.split())
    operations = zip(numbers[0::2], numbers[1::2], strict=True)
    rows = [list(map(int, line.split())) for line in answer.splitlines() if ROW.match(line)]
    require(len(rows) == num_jobs)
    bookings = [[] for _ in range(num_machines)]
    makespan = 0
    for row in rows:
        require(len(row) == num_machines)
        end = 0
        for start, (machine, duration) in zip(row, operations, strict=False):
            require(start >= end)
            end = start + duration
            bookings[machine].append((start, end))
        makespan = max(makespan, end)
    for own in bookings:
        require(all(first[1] <= second[0] for first, second in pairwise(sorted(own))))
    require(makespan < 2**63)
    return makespan


def damage(random, answer):
    """Delays a job from one of its operations on."""
    rows = [list(map(int, line.split())) for line in answer.splitlines()]
    if rows and (row := random.choice(rows)):
        first = random.randrange(len(row))
        delay = random.choice((1, 20, 300, 10**4))
        row[first:] = [start + delay for start in row[first:]]
    return "".join(" ".join(map(str, row)) + "\n" for row in rows).encode()
