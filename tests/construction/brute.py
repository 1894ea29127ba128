"""Each family's definition, taken literally. Each function lists the violations, as culprits."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, permutations, product

import numpy as np


def ramsey(matrix, s, t):
    def all_pairs_are(colour, size):
        return [
            group
            for group in combinations(range(len(matrix)), size)
            if all(matrix[a][b] == colour for a, b in combinations(group, 2))
        ]

    return all_pairs_are(1, s) + all_pairs_are(0, t)


def cliques(matrix, size):
    """Grown a vertex at a time, for graphs too large to try every set."""
    later = [{b for b in range(a + 1, len(row)) if row[b]} for a, row in enumerate(matrix)]
    groups = [((), set(range(len(matrix))))]
    for _ in range(size):
        groups = [((*group, v), rest & later[v]) for group, rest in groups for v in sorted(rest)]
    return [group for group, _ in groups]


def short_cycles(matrix, girth):
    """Each from its least vertex, in the direction of the lesser neighbour."""
    neighbours = [np.flatnonzero(row).tolist() for row in matrix]
    paths, cycles = [(vertex,) for vertex in range(len(matrix))], []
    for _ in range(girth - 2):
        paths = [(*p, v) for p in paths for v in neighbours[p[-1]] if v > p[0] and v not in p]
        cycles += [p for p in paths if len(p) > 2 and p[0] in neighbours[p[-1]] and p[1] < p[-1]]
    return cycles


def cage(matrix, degree, girth):
    wrong = [(vertex,) for vertex, row in enumerate(matrix) if sum(row) != degree]
    return wrong + short_cycles(matrix, girth)


def first_rows(rows):
    return [index for index, row in enumerate(rows) if row not in rows[:index]]


def binary_code(words, distance, repeats="invalid"):
    kept = first_rows(words) if repeats == "merge" else range(len(words))
    return [
        (a, b)
        for a, b in combinations(kept, 2)
        if sum(x != y for x, y in zip(words[a], words[b], strict=True)) < distance
    ]


def covering_code(words, radius):
    packed = [sum(bit << at for at, bit in enumerate(word)) for word in words]
    return [
        (target,)
        for target in range(2 ** len(words[0]))
        if all((target ^ word).bit_count() > radius for word in packed)
    ]


def capset(points):
    rows = {tuple(points[index]): index for index in first_rows(points)}
    return [
        (rows[one], rows[other], third)
        for one, other in combinations(rows, 2)
        if (third := rows.get(tuple(-(x + y) % 3 for x, y in zip(one, other, strict=True)), -1))
        > rows[other]
    ]


def vdw(colours, k):
    return [
        (start, step)
        for step in range(1, len(colours))
        for start in range(len(colours) - (k - 1) * step)
        if colours[start : start + k * step : step] == [colours[start]] * k
    ]


def mols(squares):
    cells = list(product(range(len(squares[0])), repeat=2))
    partners = [(i, i, lambda r, c: r) for i in range(len(squares))]
    partners += [(i, i, lambda r, c: c) for i in range(len(squares))]
    partners += [
        (i, j, lambda r, c, i=i: squares[i][r][c]) for i, j in combinations(range(len(squares)), 2)
    ]
    repeats = []
    for one, other, partner in partners:
        first = {}
        for cell in cells:
            earlier = first.setdefault((partner(*cell), squares[other][cell[0]][cell[1]]), cell)
            repeats += [(one, other, *earlier, *cell)] if earlier != cell else []
    return repeats


def sorting_network(comparators, inputs):
    numbers = np.arange(2**inputs)
    before = numbers >> np.arange(inputs)[:, None] & 1
    wires = before.astype(np.int8)
    for low, high in comparators:
        wires[[low, high]] = (
            np.minimum(wires[low], wires[high]),
            np.maximum(wires[low], wires[high]),
        )
    return list(map(tuple, before.T[(wires[:-1] > wires[1:]).any(axis=0)].tolist()))


def commute(one, other):
    return sum(0 != a != b != 0 for a, b in zip(one, other, strict=True)) % 2 == 0


def stabilizer_faults(generators):
    pairs = combinations(range(len(generators)), 2)
    faults = [(a, b) for a, b in pairs if not commute(generators[a], generators[b])]
    group = {(0,) * len(generators[0])}
    for index, generator in enumerate(generators):
        faults += [(index,)] if tuple(generator) in group else []
        group |= {tuple(np.bitwise_xor(member, generator).tolist()) for member in group}
    return faults, group


def quantum_distance(generators):
    group = stabilizer_faults(generators)[1]
    qubits = len(generators[0])
    for weight in range(1, qubits + 1):
        for places in combinations(range(qubits), weight):
            for codes in product((1, 2, 3), repeat=weight):
                letters = dict(zip(places, codes, strict=True))
                error = tuple(letters.get(at, 0) for at in range(qubits))
                if error not in group and all(commute(error, each) for each in generators):
                    return weight
    raise AssertionError("the code encodes nothing")


def exactly(rows):
    return [[entry if isinstance(entry, int) else Fraction(entry) for entry in row] for row in rows]


def dot(one, other):
    return sum(a * b for a, b in zip(one, other, strict=True))


def squared_distance(one, other):
    return sum((a - b) ** 2 for a, b in zip(one, other, strict=True))


def kissing(vectors):
    vectors = exactly(vectors)
    longest = max(dot(vector, vector) for vector in vectors)
    zeros = [(index,) for index, vector in enumerate(vectors) if not any(vector)]
    pairs = combinations(range(len(vectors)), 2)
    return zeros or [(a, b) for a, b in pairs if squared_distance(vectors[a], vectors[b]) < longest]


def circles(centres, radius):
    centres, radius = exactly(centres), Fraction(radius)
    outside = [(i,) for i, c in enumerate(centres) if min(c) < radius or max(c) > 1 - radius]
    pairs = combinations(range(len(centres)), 2)
    return outside + [
        (a, b) for a, b in pairs if squared_distance(centres[a], centres[b]) < 4 * radius**2
    ]


def spherical_code(vectors, cosine):
    vectors, cosine = exactly(vectors), Fraction(cosine)
    norms = [dot(vector, vector) for vector in vectors]
    pairs = combinations(range(len(vectors)), 2)
    products = {(a, b): dot(vectors[a], vectors[b]) for a, b in pairs}
    return [
        (a, b)
        for (a, b), inner in products.items()
        if inner * abs(inner) > cosine * abs(cosine) * norms[a] * norms[b]
    ]


def shortcuts(costs):
    return [
        (a, via, b)
        for a, b in combinations(range(len(costs)), 2)
        for via in range(len(costs))
        if costs[a][via] + costs[via][b] < costs[a][b]
    ]


def best_tour(costs):
    tours = ((0, *rest) for rest in permutations(range(1, len(costs))))
    return min(sum(costs[tour[at - 1]][city] for at, city in enumerate(tour)) for tour in tours)


def subtour_optimum_of_six(costs):
    """For six cities the relaxation's corners are known: tours, and two triangles at weight 1/2
    that three edges join (Boyd and Pulleyblank)."""
    corners = [Fraction(best_tour(costs))]
    for a, b, c, x, y, z in permutations(range(6)):
        halves = Counter(
            [(a, b), (b, c), (c, a), (x, y), (y, z), (z, x), *[(a, x), (b, y), (c, z)] * 2]
        )
        corners.append(Fraction(sum(costs[p][q] * times for (p, q), times in halves.items()), 2))
    return min(corners)
