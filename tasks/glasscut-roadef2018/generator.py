"""Cuts plates at random, takes most pieces as items, and puts the defects into the others.

Beyond the easy instances, the cuts leave next to no waste.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from tcsexam_fast import Generated

WIDTH, HEIGHT = 6000, 3210
LEAST_WASTE = 20
WASTE, BRANCH, RESIDUAL = -1, -2, -3
ITEM = 0  # Until the items have their ids.
TYPE_COLUMN = 6
# The least and the greatest length of the parts at each cut.
PART_LENGTHS = {1: (900, 3000), 2: (400, 1800), 3: (300, 1800)}
LEAST_ITEM = 150
LARGEST_DEFECT = 4


class Pattern:
    def __init__(self, rng: np.random.Generator, num_items: int, is_tight: bool) -> None:
        self.rng = rng
        self.is_tight = is_tight
        self.items_left = num_items
        self.plate = -1
        self.nodes: list[list[int | str]] = []
        self.items: list[tuple[int, int, int]] = []
        """The node and the two sizes of each item, in the order of cutting."""
        self.defects: list[tuple[int | float, ...]] = []
        while self.items_left:
            self.plate += 1
            self.divide((0, 0, WIDTH, HEIGHT), 0, "")
        if self.nodes[-1][TYPE_COLUMN : TYPE_COLUMN + 2] == [WASTE, 1]:
            self.nodes[-1][TYPE_COLUMN] = RESIDUAL

    def add(self, area: tuple[int, ...], kind: int, cut: int, parent: int | str) -> int:
        self.nodes.append([self.plate, len(self.nodes), *area, kind, cut, parent])
        return len(self.nodes) - 1

    def divide(self, area: tuple[int, ...], cut: int, parent: int | str) -> None:
        """Cut parts off a branch while they fit. What is left over is waste."""
        branch = self.add(area, BRANCH, cut, parent)
        least, most = PART_LENGTHS[cut + 1]
        while self.items_left and (room := area[2 + cut % 2] - LEAST_WASTE) >= least:
            length = int(self.rng.integers(least, min(most, room) + 1))
            if self.is_tight and room - length < least:
                length = room + LEAST_WASTE if room + LEAST_WASTE <= most else room - least
            part, area = _split(area, cut + 1, length)
            (self.divide if cut + 1 in (1, 2) else self.finish)(part, cut + 1, branch)
        if all(area[2:]):
            self.waste(area, cut + 1, branch)

    def finish(self, area: tuple[int, ...], cut: int, parent: int | str) -> None:
        """Make an item of a piece, now and then after trimming it."""
        if self.rng.random() < (0.8 if self.is_tight else 0.5):
            self.item(area, cut, parent)
            return
        branch = self.add(area, BRANCH, cut, parent)
        item, rest = _split(
            area, cut + 1, area[3] - int(self.rng.integers(LEAST_WASTE, LEAST_ITEM))
        )
        self.item(item, cut + 1, branch)
        self.waste(rest, cut + 1, branch)

    def item(self, area: tuple[int, ...], cut: int, parent: int | str) -> None:
        self.items.append((self.add(area, ITEM, cut, parent), max(area[2:]), min(area[2:])))
        self.items_left -= 1

    def waste(self, area: tuple[int, ...], cut: int, parent: int | str) -> None:
        self.add(area, WASTE, cut, parent)
        if self.rng.random() < 0.2:
            sizes = self.rng.integers(1, LARGEST_DEFECT + 1, 2)
            corner = area[:2] + self.rng.integers(0, area[2:] - sizes + 1)
            self.defects.append((len(self.defects), self.plate, *map(float, (*corner, *sizes))))


def _split(area: tuple[int, ...], cut: int, length: int) -> tuple[tuple[int, ...], tuple[int, ...]]:
    x, y, width, height = area
    if cut % 2:
        return (x, y, length, height), (x + length, y, width - length, height)
    return (x, y, width, length), (x, y + length, width, height - length)


def _table(header: str, rows: Iterable[Sequence[object]]) -> bytes:
    return "".join([header + "\n", *(";".join(map(str, row)) + "\n" for row in rows)]).encode()


def generate(rng: np.random.Generator, size: int, index: int, difficulty: str) -> Generated:
    pattern = Pattern(rng, size, is_tight=difficulty != "easy")
    stacks = rng.integers(0, 2 + size // (8, 25, 3)[index % 3], size)
    _, stacks = np.unique(stacks, return_inverse=True)
    batch = []
    heights: Counter[int] = Counter()
    for item, position in enumerate(np.argsort(stacks, kind="stable").tolist()):
        node, length, width = pattern.items[position]
        stack = int(stacks[position])
        heights[stack] += 1
        pattern.nodes[node][TYPE_COLUMN] = item
        batch.append((item, length, width, stack, heights[stack]))
    # The instances of a set share this file, so it depends on nothing but the size.
    limits = {"nPlates": max(100, size // 2), "widthPlates": WIDTH, "heightPlates": HEIGHT}
    limits |= {"min1Cut": 100, "max1Cut": 3500, "min2Cut": 100, "minWaste": LEAST_WASTE}
    return Generated(
        files=(
            _table("ITEM_ID;LENGTH_ITEM;WIDTH_ITEM;STACK;SEQUENCE", batch),
            _table("DEFECT_ID;PLATE_ID;X;Y;WIDTH;HEIGHT", pattern.defects),
            _table("NAME;VALUE", limits.items()),
        ),
        answer=(_table("PLATE_ID;NODE_ID;X;Y;WIDTH;HEIGHT;TYPE;CUT;PARENT", pattern.nodes),),
        is_optimal=difficulty == "easy",
    )
