import re

from tests.solver.kit import require
from tests.solver.minizinc import add_noise, integers, items, next_list


def last_block(answer):
    for start in reversed(list(re.finditer(rb"\bf\s*=", answer))):
        found = next_list(answer, start.end())
        if found and answer[found[1] :].lstrip().startswith(b";"):
            return integers(found[0])
    raise ValueError("no block")


def value(instance, answer):
    data = items(instance)
    categories = [set(integers(each)) for each in re.findall(rb"\{.*?\}", data[b"categories"])]
    costs = integers(data[b"costs"])
    frequencies = last_block(answer)
    for frequency, category in zip(frequencies, integers(data[b"domains"]), strict=True):
        require(frequency in categories[category - 1])
    hard = [integers(data[b"hardctr%c" % part]) for part in b"xyk"]
    for x, y, distance in zip(*hard, strict=True):
        require(abs(frequencies[x - 1] - frequencies[y - 1]) == distance)
    soft = [integers(data[b"softctr%c" % part]) for part in b"xykw"]
    return sum(
        costs[kind - 1]
        for x, y, distance, kind in zip(*soft, strict=True)
        if abs(frequencies[x - 1] - frequencies[y - 1]) <= distance
    )


def damage(random, answer):
    """Adds noise, or gives one duplex pair the frequencies of another, in either order."""
    values = integers(answer)
    if len(values) < 2 or random.random() < 0.4:
        return add_noise(random, answer, [b"f = ", b"of = ", b"f=[1];", b"F = [1];"])
    source, target = (2 * random.randrange(len(values) // 2) for _ in range(2))
    values[target : target + 2] = random.sample(values[source : source + 2], 2)
    return f"f = {values};\n".encode()
