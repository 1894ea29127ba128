"""Fills each plate with vertical strips, and each strip with one item to a row.

A strip is tried at the widths of the next items of a few stacks, and the densest is kept. Defects
are passed with waste.
"""

import sys
from collections import Counter, defaultdict, deque
from itertools import islice
from pathlib import Path
from typing import NamedTuple

WASTE, BRANCH = -1, -2
STACKS_IN_VIEW = 5


class Row(NamedTuple):
    area: int
    y: int
    width: int
    height: int
    item: int
    stack: int


def read_rows(path: Path) -> list[list[int]]:
    """The numbers of each row. A name in the first column becomes 0."""
    lines = path.read_text(encoding="utf-8-sig").splitlines()[1:]
    rows = (line.split(";") for line in lines if line.strip("; \t"))
    return [[0 if f[0].isalpha() else int(float(f)) for f in row if f.strip()] for row in rows]


class Cutter:
    def __init__(self, prefix: str) -> None:
        limits = [row[1] for row in read_rows(Path(prefix).with_name("global_param.csv"))]
        self.num_plates, self.width, self.height = limits[:3]
        self.least_strip, self.widest_strip, self.least_row, self.least_waste = limits[3:7]
        self.stacks: dict[int, deque[tuple[int, int, int]]] = defaultdict(deque)
        for item, length, width, stack, *_ in read_rows(Path(f"{prefix}_batch.csv")):
            self.stacks[stack].append((item, length, width))
        self.defects = defaultdict(list)
        for _, plate, x, y, width, height, *_ in read_rows(Path(f"{prefix}_defects.csv")):
            self.defects[plate].append((x, y, x + width, y + height))
        self.plate = 0
        self.lines: list[str] = []

    def is_gap(self, length: int) -> bool:
        return length == 0 or length >= self.least_waste

    def is_clear(self, x: int, y: int, width: int, height: int) -> bool:
        """Whether a rectangle, or with a size of 0 a cut, avoids every defect."""
        return not any(
            left < x + width and x < right and bottom < y + height and y < top
            for left, bottom, right, top in self.defects[self.plate]
        )

    def next_items(self, taken: Counter[int]) -> list[tuple[int, int, int, int]]:
        """Width, height, id and stack of the items that may come next, both ways round."""
        found = []
        for stack, items in islice(self.stacks.items(), STACKS_IN_VIEW):
            if taken[stack] < len(items):
                item, length, width = items[taken[stack]]
                found += [(length, width, item, stack), (width, length, item, stack)]
        return found

    def fill_strip(self, x: int, span: int) -> list[Row]:
        rows: list[Row] = []
        taken: Counter[int] = Counter()
        floor = 0
        tops = [top for *_, top in self.defects[self.plate]]
        while True:
            starts = {floor, *(max(top, floor + self.least_waste) for top in tops if top > floor)}
            fitting = [
                Row(width * height, y, width, height, item, stack)
                for width, height, item, stack in self.next_items(taken)
                if width == span or (self.is_gap(span - width) and height >= self.least_row)
                for y in starts
                if self.is_gap(self.height - y - height) and self.is_clear(x, y, width, height)
                if self.is_clear(x, y, span, 0) and self.is_clear(x, y + height, span, 0)
            ]
            if not fitting:
                return rows
            rows.append(min(fitting, key=lambda row: (row.y, -row.area)))
            taken[rows[-1].stack] += 1
            floor = rows[-1].y + rows[-1].height

    def best_strip(self, x: int) -> tuple[int, list[Row]]:
        widths = {width for width, *_ in self.next_items(Counter())}
        spans = {
            w if w >= self.least_strip else self.least_strip + self.least_waste for w in widths
        }
        strips = [
            (span, self.fill_strip(x, span))
            for span in sorted(spans)
            if span <= self.widest_strip and self.is_gap(self.width - x - span)
            if self.is_clear(x, 0, 0, self.height) and self.is_clear(x + span, 0, 0, self.height)
        ]
        return max(strips, key=lambda s: sum(row.area for row in s[1]) / s[0], default=(0, []))

    def add(self, area: tuple[int, int, int, int], kind: int, cut: int, parent: int | str) -> int:
        """Write a node, unless it is empty."""
        node = len(self.lines)
        if area[2] and area[3]:
            self.lines.append(";".join(map(str, (self.plate, node, *area, kind, cut, parent))))
        return node

    def cut_strip(self, x: int, span: int, rows: list[Row], root: int) -> None:
        strip = self.add((x, 0, span, self.height), BRANCH, 1, root)
        floor = 0
        for _, y, width, height, item, stack in rows:
            self.add((x, floor, span, y - floor), WASTE, 2, strip)
            row = self.add((x, y, span, height), item if width == span else BRANCH, 2, strip)
            if width < span:
                self.add((x, y, width, height), item, 3, row)
                self.add((x + width, y, span - width, height), WASTE, 3, row)
            floor = y + height
            self.stacks[stack].popleft()
            if not self.stacks[stack]:
                del self.stacks[stack]
        self.add((x, floor, span, self.height - floor), WASTE, 2, strip)

    def cut_plate(self) -> None:
        root = self.add((0, 0, self.width, self.height), BRANCH, 0, "")
        used = x = 0
        while self.stacks:
            span, rows = self.best_strip(x)
            if rows:
                self.add((used, 0, x - used, self.height), WASTE, 1, root)
                self.cut_strip(x, span, rows, root)
                used = x = x + span
            elif ahead := [right for _, _, right, _ in self.defects[self.plate] if right > x]:
                x = max(min(ahead), used + self.least_waste)
            else:
                break
        self.add((used, 0, self.width - used, self.height), WASTE, 1, root)
        self.plate += 1


if __name__ == "__main__":
    cutter = Cutter(sys.argv[1])
    while cutter.stacks and cutter.plate < cutter.num_plates:
        cutter.cut_plate()
    header = "PLATE_ID;NODE_ID;X;Y;WIDTH;HEIGHT;TYPE;CUT;PARENT"
    Path(sys.argv[2]).write_text("\n".join([header, *cutter.lines, ""]))
