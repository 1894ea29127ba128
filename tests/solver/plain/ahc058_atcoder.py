import math

from tests.solver.kit import require


def wrap(number):
    return (number + 2**63) % 2**64 - 2**63


def value(instance, answer):
    types, levels, turns, apples, *numbers = map(int, instance.split())
    yields, *costs = (numbers[row * types : (row + 1) * types] for row in range(levels + 1))
    lines = (line.split() for line in answer.decode().splitlines())
    actions = [words for words in lines if words and not words[0].startswith("#")][:turns]
    require(len(actions) == turns)
    counts = [[1] * types for _ in range(levels)]
    powers = [[0] * types for _ in range(levels)]
    for words in actions:
        action = list(map(int, words))
        if action != [-1]:
            level, kind = action
            require(0 <= level < levels and 0 <= kind < types)
            price = wrap(costs[level][kind] * (powers[level][kind] + 1))
            require(apples >= price)
            apples -= price
            powers[level][kind] += 1
        apples = wrap(apples + sum(yields[i] * counts[0][i] * powers[0][i] for i in range(types)))
        for level in range(1, levels):
            below, count, power = counts[level - 1], counts[level], powers[level]
            for i in range(types):
                below[i] = wrap(below[i] + count[i] * power[i])
    require(apples > 0)
    return math.floor(100000 * math.log2(apples) + 0.5)


def damage(random, answer):
    """Replaces one action."""
    lines = answer.splitlines() or [b""]
    lines[random.randrange(len(lines))] = random.choice([b"-1", b"0 0", b"0 1", b"# nothing"])
    return b"\n".join(lines)
