import re
from itertools import pairwise

from tests.solver.kit import require
from tests.solver.minizinc import add_noise, integers, items, next_list

EXPOSURES = re.compile(rb"\bQ\s*=\s*array3d\s*\(")


def last_block(answer):
    for start in reversed(list(re.finditer(rb"\bN\s*=", answer))):
        counts = next_list(answer, start.end())
        second = counts and EXPOSURES.search(answer, counts[1])
        if exposures := second and next_list(answer, second.end()):
            return integers(counts[0]), integers(exposures[0])
    raise ValueError("no block")


def rise(values):
    return sum(after - before for before, after in pairwise([0, *values]) if after > before)


def weighted(counts):
    return sum(time * count for time, count in enumerate(counts, 1))


def value(instance, answer):
    data = items(instance)
    width, doses = int(data[b"n"]), integers(data[b"Intensity"])
    longest = max(doses)
    counts, exposures = last_block(answer)
    require(len(counts) == longest and len(exposures) == len(doses) * longest)
    require(min(counts + exposures, default=0) >= 0)
    for cell, dose in enumerate(doses):
        require(weighted(exposures[cell * longest : (cell + 1) * longest]) == dose)
    least_time = 0
    for first in range(0, len(doses), width):
        least_time = max(least_time, rise(doses[first : first + width]))
        row = exposures[first * longest : (first + width) * longest]
        for time, count in enumerate(counts):
            require(rise(row[time::longest]) <= count)
    require(weighted(counts) <= least_time)
    return sum(counts)


def damage(random, answer):
    """Adds noise, or fuses shapes of time 1 into a longer one in a few cells."""
    try:
        counts, exposures = last_block(answer)
    except ValueError:
        return answer
    if len(counts) < 2 or random.random() < 0.4:
        return add_noise(random, answer, [b"N = ", b"MIN = ", b"N=[1]", b"Q = array3d(", b"Q = "])
    time = random.randint(2, min(3, len(counts)))
    cells = range(0, len(exposures) - time, len(counts))
    chosen = random.sample(cells, min(len(cells), random.randint(1, 2)))
    for values, first in [(counts, 0), *((exposures, cell) for cell in chosen)]:
        values[first] -= time
        values[first + time - 1] += 1
    return f"N = {counts};\nQ = array3d({exposures});\n".encode()
