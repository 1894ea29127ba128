"""Greedy: links that hard constraints tie together form a group, which takes its cheapest tuning.

One pass in order of interference tunes every group, and a second one reconsiders each.
"""

import re
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

NUM_PASSES = 2
MAX_TUNINGS = 200

Tuning = dict[int, int]


def read(text: str) -> tuple[dict[str, list[int]], list[set[int]]]:
    """The integers of every item, and the categories."""
    text = re.sub(r"%.*|/\*(?s:.*?)\*/", "", text)
    items = dict(re.findall(r"(\w+)\s*=([^;]*)", text))
    categories = []
    for members in re.findall(r"\{[^}]*\}|-?\d+\s*\.\.\s*-?\d+", items["categories"]):
        spans = re.findall(r"(-?\d+)(?:\s*\.\.\s*(-?\d+))?", members)
        categories.append({f for low, high in spans for f in range(int(low), int(high or low) + 1)})
    numbers = {name: list(map(int, re.findall(r"-?\d+", value))) for name, value in items.items()}
    return numbers, categories


class Network:
    def __init__(self, text: str) -> None:
        data, categories = read(text)
        self.domains = dict(enumerate((categories[number - 1] for number in data["domains"]), 1))
        self.hard: dict[int, list[tuple[int, int]]] = {link: [] for link in self.domains}
        self.soft: dict[int, list[tuple[int, int, int]]] = {link: [] for link in self.domains}
        for x, y, distance in zip(*(data[f"hardctr{part}"] for part in "xyk"), strict=True):
            self.hard[x].append((y, distance))
            self.hard[y].append((x, distance))
        for x, y, distance, kind in zip(*(data[f"softctr{part}"] for part in "xykw"), strict=True):
            self.soft[x].append((y, distance, data["costs"][kind - 1]))
            self.soft[y].append((x, distance, data["costs"][kind - 1]))

    def groups(self) -> Iterator[list[int]]:
        seen = set()
        for first in sorted(self.soft, key=lambda link: -sum(cost for *_, cost in self.soft[link])):
            if first not in seen:
                group = [first]
                for link in group:
                    group += sorted({other for other, _ in self.hard[link]}.difference(group))
                seen.update(group)
                yield group

    def tunings(self, group: list[int], partial: Tuning) -> Iterator[Tuning]:
        """Every way to complete `partial` that keeps the hard constraints."""
        if len(partial) == len(group):
            yield partial
            return
        link = group[len(partial)]
        allowed = self.domains[link]
        for other, distance in self.hard[link]:
            if other in partial:
                allowed = allowed & {partial[other] - distance, partial[other] + distance}
        for frequency in sorted(allowed):
            yield from self.tunings(group, partial | {link: frequency})

    def cost(self, tuning: Tuning, others: Tuning) -> int:
        return sum(
            cost
            for link, frequency in tuning.items()
            for other, distance, cost in self.soft[link]
            if other in others and other not in tuning
            if abs(frequency - others[other]) <= distance
        )


def main() -> None:
    network = Network(Path(sys.argv[1]).read_text())
    choices = [list(islice(network.tunings(group, {}), MAX_TUNINGS)) for group in network.groups()]
    chosen: Tuning = {}
    for tunings in choices * NUM_PASSES:
        chosen |= min(tunings, key=lambda tuning: network.cost(tuning, chosen))
    print(f"f = {[chosen[link] for link in network.domains]};")


if __name__ == "__main__":
    main()
