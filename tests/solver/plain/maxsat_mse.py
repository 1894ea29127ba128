import math

from tests.solver.kit import require


def read_answer(answer):
    status = cost = digits = None
    for kind, *rest in filter(None, map(bytes.split, answer.splitlines())):
        if kind == b"s" and rest:
            status = rest
        elif kind == b"o" and rest and rest[0].lstrip(b"-").isdigit():
            cost = int(rest[0])
        elif kind == b"v" and rest:
            digits = b"".join(rest)
    require(status != [b"UNSATISFIABLE"] and cost is not None and digits is not None)
    require(set(digits) <= set(b"01"))
    return cost, digits


def value(instance, answer):
    declared, digits = read_answer(answer)
    true = {number if digit == ord("1") else -number for number, digit in enumerate(digits, 1)}
    cost = 0
    for words in map(bytes.split, instance.splitlines()):
        if not words or words[0].startswith(b"c"):
            continue
        if words[0] == b"p":
            require(len(digits) == int(words[2]))
            top = int(words[4]) if words[4:] else math.inf
            continue
        weight, *literals = map(int, words)
        if true.isdisjoint(literals):
            require(weight < top)
            cost += weight
    require(cost == declared)
    return cost


def damage(random, answer):
    """Flips one variable, and may move the cost by one, which suits unweighted instances."""
    try:
        cost, digits = read_answer(answer)
    except ValueError:
        return answer
    flipped = bytearray(digits)
    flipped[random.randrange(len(flipped))] ^= 1
    return b"o %d\nv %s\n" % (cost + random.randint(-1, 1), flipped)
