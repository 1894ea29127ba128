"""Starts from the nearest-neighbour tour, or from strips on a large map, and uncrosses it."""

import math
import re
import sys
from collections.abc import Callable
from pathlib import Path

Distance = Callable[[int, int], float]
Point = tuple[float, ...]

MAX_FOR_NEAREST_NEIGHBOUR = 1_200
LONGEST_REVERSAL = 10


def keyword(text: str, key: str) -> str:
    found = re.search(rf"^\s*{key}[\s:]+(\w+)", text, re.MULTILINE)
    return found[1] if found else ""


def section(text: str, title: str) -> list[str]:
    return text.partition(title)[2].replace(":", " ").split()


def matrix_distance(text: str, size: int) -> Distance:
    layout = keyword(text, "EDGE_WEIGHT_FORMAT")
    entries = iter(section(text, "EDGE_WEIGHT_SECTION"))
    matrix = [[0] * size for _ in range(size)]
    diagonal = "DIAG" in layout
    for row in range(size):
        if layout == "FULL_MATRIX":
            columns = range(size)
        elif layout.startswith("UPPER") == layout.endswith("ROW"):
            columns = range(row + 1 - diagonal, size)
        else:
            columns = range(row + diagonal)
        for column in columns:
            matrix[row][column] = matrix[column][row] = int(next(entries))
    return lambda a, b: matrix[a][b]


def read_points(text: str, size: int) -> list[Point]:
    words = section(text, "NODE_COORD_SECTION")[: 3 * size]
    cities = zip(
        map(int, words[::3]), map(float, words[1::3]), map(float, words[2::3]), strict=True
    )
    return [(x, y) for _, x, y in sorted(cities)]


def on_sphere(point: Point) -> Point:
    latitude, longitude = (math.radians(int(v) + (v - int(v)) * 5 / 3) for v in point)
    ring = math.cos(latitude)
    return ring * math.cos(longitude), ring * math.sin(longitude), math.sin(latitude)


def nearest_neighbour(size: int, distance: Distance) -> list[int]:
    tour, left = [0], set(range(1, size))
    while left:
        tour.append(min(left, key=lambda city: distance(tour[-1], city)))
        left.remove(tour[-1])
    return tour


def strips(points: list[Point]) -> list[int]:
    by_x = sorted(range(len(points)), key=points.__getitem__)
    step = math.isqrt(3 * len(points))
    tour = []
    for number, start in enumerate(range(0, len(points), step)):
        strip = by_x[start : start + step]
        tour += sorted(strip, key=lambda city: points[city][1], reverse=number % 2 == 1)
    return tour


def uncross(tour: list[int], distance: Distance) -> None:
    for i in range(1, len(tour)):
        for j in range(i + 2, min(i + LONGEST_REVERSAL, len(tour))):
            a, b, c, d = tour[i - 1], tour[i], tour[j - 1], tour[j]
            if distance(a, c) + distance(b, d) < distance(a, b) + distance(c, d):
                tour[i:j] = reversed(tour[i:j])


def solve(text: str) -> list[int]:
    size, kind = int(keyword(text, "DIMENSION")), keyword(text, "EDGE_WEIGHT_TYPE")
    points = [] if kind == "EXPLICIT" else read_points(text, size)
    places = list(map(on_sphere, points)) if kind == "GEO" else points

    def straight(a: int, b: int) -> float:
        return math.dist(places[a], places[b])

    distance = straight if points else matrix_distance(text, size)
    large = len(points) > MAX_FOR_NEAREST_NEIGHBOUR
    tour = strips(points) if large else nearest_neighbour(size, distance)
    uncross(tour, distance)
    return tour


if __name__ == "__main__":
    for path in Path(sys.argv[1]).glob("*.tsp"):
        cities = solve(path.read_text(encoding="utf-8-sig", errors="replace"))
        Path(sys.argv[2], f"{path.stem}.tour").write_text("".join(f"{c + 1}\n" for c in cities))
