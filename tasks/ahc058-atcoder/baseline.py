"""Buys the affordable upgrade that adds most apples by the end, if nothing else were bought."""

import sys
from math import comb

MAX_APPLES = 2**63 - 1  # More would wrap around.


def harvest(counts: list[int], powers: list[int], turns: int) -> int:
    """What one type's machines make in so many turns, for a yield of 1."""
    total, chain = 0, 1
    for level, (count, power) in enumerate(zip(counts, powers, strict=True)):
        chain *= power
        total += count * chain * comb(turns, level + 1)
    return total


def main() -> None:
    num_types, num_levels, num_turns, apples, *numbers = map(int, sys.stdin.read().split())
    yields, costs = numbers[:num_types], numbers[num_types:]
    counts = [[1] * num_levels for _ in yields]
    powers = [[0] * num_levels for _ in yields]
    for turns_left in range(num_turns, 0, -1):
        plain = [harvest(c, p, turns_left) for c, p in zip(counts, powers, strict=True)]
        room = MAX_APPLES - apples - sum(y * made for y, made in zip(yields, plain, strict=True))
        offers = []
        for kind, (count, power) in enumerate(zip(counts, powers, strict=True)):
            for level in range(num_levels):
                price = costs[level * num_types + kind] * (power[level] + 1)
                if price <= apples:
                    raised = [*power[:level], power[level] + 1, *power[level + 1 :]]
                    gain = yields[kind] * (harvest(count, raised, turns_left) - plain[kind])
                    if gain <= room:
                        offers.append((gain - price, price, level, kind))
        profit, price, level, kind = max(offers, default=(0, 0, 0, 0))
        if profit > 0:
            apples -= price
            powers[kind][level] += 1
            print(level, kind)
        else:
            print(-1)
        for fruit, count, power in zip(yields, counts, powers, strict=True):
            apples += fruit * count[0] * power[0]
            for level in range(1, num_levels):
                count[level - 1] += count[level] * power[level]


if __name__ == "__main__":
    main()
