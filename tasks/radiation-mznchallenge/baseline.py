"""Greedy: always take a shape of the longest time that leaves the rest deliverable in time."""

import re
import sys
from itertools import pairwise
from pathlib import Path


def read(text: str) -> list[list[int]]:
    text = re.sub(r"%.*|/\*(?s:.*?)\*/", "", text)
    items = dict(re.findall(r"(\w+)\s*=([^;]*)", text))
    doses = list(map(int, re.findall(r"\d+", items["Intensity"])))
    width = int(items["n"])
    return [doses[start : start + width] for start in range(0, len(doses), width)]


def rise(row: list[int]) -> int:
    return sum(max(0, after - before) for before, after in pairwise([0, *row]))


def opening(row: list[int], time: int, time_left: int) -> range | None:
    """The interval whose exposure lowers the row's rise most, if the rest then fits `time_left`."""
    steps = [after - before for before, after in pairwise([0, *row, 0])]
    best, best_gain = range(0), 0
    for first in range(len(row)):
        if steps[first] <= 0:
            continue
        for last in range(first, len(row)):
            if row[last] < time:
                break
            gain = min(time, steps[first]) + min(time, max(0, -steps[last + 1])) - time
            if gain > best_gain:
                best, best_gain = range(first, last + 1), gain
    return best if rise(row) - best_gain <= time_left else None


def main() -> None:
    rows = read(Path(sys.argv[1]).read_text())
    longest = time = max(map(max, rows))
    counts = [0] * longest
    exposures = [[[0] * longest for _ in row] for row in rows]
    time_left = max(map(rise, rows))
    while time_left > 0:
        shape = [opening(row, time, time_left - time) for row in rows]
        if None in shape:
            time -= 1
            continue
        counts[time - 1] += 1
        time_left -= time
        for row, cells, interval in zip(rows, exposures, shape, strict=True):
            for column in interval or ():
                row[column] -= time
                cells[column][time - 1] += 1
    flat = [count for cells in exposures for cell in cells for count in cell]
    print(f"N = {counts};")
    print(f"Q = array3d(1..{len(rows)}, 1..{len(rows[0])}, 1..{longest}, {flat});")


if __name__ == "__main__":
    main()
