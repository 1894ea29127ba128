"""Makes each construction task's baseline.txt. Run this file to write them again."""

import math
import random
from collections.abc import Callable, Iterable
from itertools import combinations, product
from pathlib import Path

from tcsexam_fast import check

Rows = Iterable[Iterable[object]]


def lines(rows: Rows, separator: str = " ") -> str:
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def squares_modulo(prime: int) -> set[int]:
    return {root * root % prime for root in range(1, prime)}


def circulant(modulus: int, distances: set[int], order: int) -> str:
    """The matrix of the first `order` vertices of a circulant graph."""
    joined = distances | {modulus - distance for distance in distances}
    return lines(
        ([int((a - b) % modulus in joined) for b in range(order)] for a in range(order)), ""
    )


def axes(dimension: int) -> str:
    places = range(dimension)
    return lines([sign * (at == axis) for at in places] for axis in places for sign in (1, -1))


def cubic_of_girth_13() -> str:
    """A ring of 4096 vertices, with random chords that repeat every 16."""
    order, period = 4096, 16
    rng = random.Random(1)
    while True:
        starts = sorted(range(period), key=lambda _: rng.random())
        edges = [(vertex, (vertex + 1) % order) for vertex in range(order)]
        for one, other in zip(starts[::2], starts[1::2], strict=True):
            end = other + period * int(rng.random() * order / period)
            edges += [(one + turn, (end + turn) % order) for turn in range(0, order, period)]
        if check("cage", edges, params={"degree": 3, "girth": 13}).ok:
            return lines(edges)


def greedy_girth_5() -> str:
    """Joins vertices of low degree that are more than three edges apart, up to 483 edges."""
    order, num_edges = 124, 483
    rng = random.Random(1)
    while True:
        graph: list[set[int]] = [set() for _ in range(order)]
        edges: list[tuple[int, int]] = []
        while len(edges) < num_edges and (edge := _distant_pair(graph, rng)):
            edges.append(edge)
            graph[edge[0]].add(edge[1])
            graph[edge[1]].add(edge[0])
        if len(edges) == num_edges:
            return lines(sorted(edges))


def _distant_pair(graph: list[set[int]], rng: random.Random) -> tuple[int, int] | None:
    vertices = sorted(range(len(graph)), key=lambda vertex: len(graph[vertex]) + rng.random())
    for vertex in vertices:
        near = {vertex}
        for _ in range(3):
            near = near.union(*(graph[each] for each in near))
        for other in vertices:
            if other not in near:
                return vertex, other
    return None


def odd_even_merge_sort(wires: int) -> list[tuple[int, int]]:
    """Batcher's network, for a power of two."""
    comparators = []
    for run in (2**power for power in range(wires.bit_length() - 1)):
        for step in (run >> shift for shift in range(run.bit_length())):
            for start in range(step % run, wires - step, 2 * step):
                pairs = ((wire, wire + step) for wire in range(start, start + step))
                comparators += [(a, b) for a, b in pairs if a // (2 * run) == b // (2 * run)]
    return comparators


def fibonacci_spiral(count: int) -> str:
    golden_angle = math.pi * (3 - math.sqrt(5))
    points = []
    for index in range(count):
        height = 1 - (2 * index + 1) / count
        ring, angle = math.sqrt(1 - height * height), index * golden_angle
        points.append((ring * math.cos(angle), ring * math.sin(angle), height))
    return lines([f"{coordinate:.8f}" for coordinate in point] for point in points)


def petersen_metric() -> str:
    pairs = [set(pair) for pair in combinations(range(5), 2)]
    return lines([0 if a == b else 2 if a & b else 1 for b in pairs] for a in pairs)


_GRID = [f"0.{5 + 10 * step:02}" for step in range(10)]

BASELINES: dict[str, Callable[[], str]] = {
    "binary-code-a22-10": lambda: lines(["0" * 22, "1" * 22], ""),
    "binary-code-a24-10": lambda: lines(["0" * 24, "1" * 24], ""),
    "cage-girth": cubic_of_girth_13,
    "capset-d7": lambda: lines(product((0, 1), repeat=7), ""),
    "circles-in-square-n100": lambda: lines([(100, "0.05"), *product(_GRID, repeat=2)]),
    "covering-code-k10": lambda: lines(
        (word for word in product((0, 1), repeat=10) if sum(word) % 2 == 0), ""
    ),
    "ex-c3c4-maxedges": greedy_girth_5,
    "graph-tsp-gap": lambda: lines((vertex, (vertex + 1) % 11) for vertex in range(11)),
    "kissing-d13": lambda: axes(13),
    "kissing-d9": lambda: axes(9),
    "mols-n10": lambda: lines([(row + column) % 10 for column in range(10)] for row in range(10)),
    "quantum-code-25-7": lambda: lines(("I" * at + "Z" + "I" * (24 - at) for at in range(18)), ""),
    "ramsey-r3-10": lambda: circulant(35, {1, 7, 11, 16}, 35),
    "ramsey-r46": lambda: circulant(24, {1, 2, 4, 8, 9}, 24),
    "ramsey-r55": lambda: circulant(37, squares_modulo(37), 30),
    "rectilinear-tsp-gap": lambda: lines((x, 0) for x in range(11)),
    "sorting-network-size": lambda: lines(odd_even_merge_sort(16)),
    "spherical-code-d3-n50": lambda: fibonacci_spiral(50),
    "tsp-gap": petersen_metric,
    "vdw-w27": lambda: lines([[int(at in squares_modulo(617)) for at in range(400)]], ""),
}

if __name__ == "__main__":
    for task, make in BASELINES.items():
        (Path(__file__).parents[1] / task / "baseline.txt").write_text(make())
