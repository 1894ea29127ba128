"""Small seeded objects: verdict, count of violations and culprit, under both kernels."""

import math
from fractions import Fraction
from itertools import combinations, pairwise, product

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from tcsexam_fast._constructions.mols import field_squares
from tcsexam_fast._constructions.quantum_code import random_stabilizer
from tcsexam_fast._constructions.tsp_gap import best_tour

from tcsexam_fast import check, tasks
from tests.construction import brute
from tests.construction.kit import (
    agrees,
    bubble_sort,
    from_edges,
    grid_centres,
    random_graph,
)

STEP = Fraction(1, 10**30)


@pytest.fixture
def rng(kernel):
    return np.random.default_rng(list(kernel.encode()))


def test_ramsey(rng):
    for _ in range(100):
        order, (s, t) = rng.integers(1, 11), rng.integers(2, 6, 2).tolist()
        matrix = random_graph(rng, order, rng.random())
        verdict = agrees("ramsey", matrix, brute.ramsey(matrix.tolist(), s, t), s=s, t=t)
        assert verdict.value in (None, order)


@pytest.mark.parametrize("order", [40, 63, 64, 65, 128, 129])
def test_cliques_around_the_word_size(rng, order):
    for size, density in ((3, 1.5 / order), (5, 0.3), (7, 20 / order)):
        matrix = random_graph(rng, order, density)
        found = brute.cliques(matrix.tolist(), size)
        agrees("ramsey", matrix, found, s=size, t=order + 1)
        agrees("ramsey", 1 - matrix, found, s=order + 1, t=size)


@pytest.mark.parametrize("size", [2, 23, 24, 25, 26, 27])
def test_cliques_of_a_complete_graph(kernel, size):
    verdict = check(
        "ramsey", np.ones((26, 26), bool), params={"s": size, "t": 2}, count_violations=10**6
    )
    assert verdict.violations == math.comb(26, size)


def test_girth5(rng):
    for _ in range(60):
        order = int(rng.choice([3, 8, 20, 64, 65, 130]))
        matrix = random_graph(rng, order, rng.uniform(0.8, 2.5) / order)
        for witness in (matrix, {"n": order, "edges": np.argwhere(matrix)}):
            verdict = agrees("girth5", witness, brute.short_cycles(matrix, 5))
            assert verdict.value in (None, matrix.sum() // 2)


def test_cage(rng):
    for _ in range(100):
        order, girth = 2 * int(rng.integers(2, 14)), int(rng.integers(3, 9))
        ring = [(vertex, (vertex + 1) % order) for vertex in range(order)]
        chords = rng.permutation(order).reshape(-1, 2).tolist() * int(rng.integers(2))
        matrix = from_edges(order, ring + chords)
        degree = 3 if chords else 2
        violations = brute.cage(matrix, degree, girth)
        if agrees("cage", ring + chords, violations, degree=degree, girth=girth).ok:
            exact = min(map(len, brute.short_cycles(matrix, 9 if chords else order + 1)))
            assert check("cage", matrix).reason == f"{degree}-regular, girth {exact}"


@pytest.mark.parametrize("order", [256, 258, 600, 3000])
def test_the_girth_of_a_union_of_rings(rng, order):
    """Rings are searched from one root at a time, and cubic graphs from many."""
    length = int(rng.integers(3, 12))
    labels = rng.permutation(order).tolist()
    rings = [
        ring for part in (labels[:length], labels[length:]) for ring in pairwise(part + part[:1])
    ]
    assert check("cage", rings).reason == f"2-regular, girth {length}"


def test_degrees_that_are_right_only_on_average(rng):
    for _ in range(40):
        order = int(rng.integers(4, 9))
        edges = rng.permutation(list(combinations(range(order), 2)))[:order]
        violations = brute.cage(from_edges(order, edges), 2, 3)
        agrees("cage", edges, violations, degree=2, n=order)


def test_a_short_cycle_among_the_last_vertices(kernel):
    large = np.loadtxt(tasks("cage-girth").folder / "baseline.txt", int)
    complete = list(combinations(range(4), 2))
    bipartite = list(product(range(3), range(3, 6)))
    for small, girth in ((complete, 3), (bipartite, 4)):
        edges = np.vstack([large, np.array(small) + 4096])
        assert check("cage", edges).reason == f"3-regular, girth {girth}"
        assert min(check("cage", edges, params={"girth": 13}).culprit) >= 4096


def test_binary_code(rng):
    for _ in range(80):
        length = int(rng.choice([1, 5, 22, 24, 25, 32, 33, 64, 65, 130]))
        words = rng.integers(0, 2, (int(rng.choice([1, 2, 9, 32, 33, 70])), length))
        apart = (words[:, None] != words).sum(axis=2)[np.triu_indices(len(words), 1)]
        distance = max(1, apart.min(initial=length) + rng.integers(2))
        words[-1] = words[0] if rng.random() < 0.2 else words[-1]
        repeats = str(rng.choice(["invalid", "merge"]))
        violations = brute.binary_code(words.tolist(), distance, repeats)
        verdict = agrees("binary-code", words, violations, distance=distance, repeats=repeats)
        assert verdict.value in (None, len(np.unique(words, axis=0)))


def test_covering_code(rng):
    for _ in range(80):
        length, radius = int(rng.integers(1, 10)), int(rng.integers(0, 5))
        words = rng.integers(0, 2, (rng.integers(1, 30), length))
        violations = brute.covering_code(words.tolist(), radius)
        verdict = agrees("covering-code", words, violations, radius=radius)
        assert verdict.value in (None, len(np.unique(words, axis=0)))


def test_capset(rng):
    for _ in range(80):
        dimension = int(rng.choice([1, 2, 4, 7, 9, 10, 32]))
        points = rng.integers(0, rng.integers(2, 4), (rng.integers(1, 50), dimension))
        if rng.random() < 0.5:
            points[-1] = -(points[0] + points[len(points) // 2]) % 3
        verdict = agrees("capset", points, brute.capset(points.tolist()))
        assert verdict.value in (None, len(np.unique(points, axis=0)))


@pytest.mark.parametrize("dimension", range(3, 11))
def test_a_lone_line_in_each_direction_among_many_rows(rng, dimension):
    """With so many rows the points count as dense. A line is found by its first moving place."""
    for place in [*range(dimension)] * 2:
        start, step = rng.integers(0, 3, (2, dimension))
        step[: place + 1] = [0] * place + [1]
        line = rng.permutation((start + np.outer(range(3), step)) % 3)
        stranger = rng.integers(0, 3, (1, dimension))
        for points in (line, np.vstack([line[:2], stranger])):
            distinct = np.unique(points, axis=0)
            is_cap = len(distinct) < 3 or (points.sum(axis=0) % 3).any()
            verdict = check("capset", np.tile(points, (3 ** (dimension - 3), 1)))
            assert verdict.value == (len(distinct) if is_cap else None), points


def test_vdw(rng):
    for length in [*rng.integers(1, 40, 60), 255, 256, 511, 512, 513, 530]:
        count = int(rng.choice([2, 3, 5]))
        k = int(rng.integers(2, 6) if length < 40 else 14 - 2 * count)
        colours = rng.integers(0, count, length)
        verdict = agrees("vdw", colours, brute.vdw(colours.tolist(), k), colours=count, k=k)
        assert verdict.value in (None, length)


@pytest.mark.parametrize("k", range(3, 12))
def test_the_least_step_of_a_progression(rng, k):
    """Each progression that is found is broken, so ever longer steps are reached."""
    for length in (k, 255 + k, 530):
        colours = rng.integers(0, 2, length)
        colours[:: -((length - 1) // (k - 1))][:k] = 1
        for _ in range(4):
            verdict = check("vdw", colours, params={"k": k}, count_violations=10**6)
            steps = range(1, (length - 1) // (k - 1) + 1)
            windows = [
                sliding_window_view(colours, (k - 1) * step + 1)[:, ::step] for step in steps
            ]
            assert verdict.violations == sum((np.ptp(each, axis=1) == 0).sum() for each in windows)
            if verdict.ok:
                break
            colours[verdict.culprit[0]] ^= 1


def test_mols(rng):
    for order, count in [(2, 1), (3, 2), (7, 6), (11, 7), (11, 10), (17, 16), (31, 3), (37, 2)]:
        for damage in range(4):
            squares = field_squares(order, count)
            one, other = rng.integers(count, size=2)
            if damage == 1:
                squares[one, *rng.integers(order, size=2)] = rng.integers(order)
            elif damage == 2:
                squares[one] = rng.permutation(order)[squares[other]]
            elif damage == 3:
                squares[one, [0, -1]] = squares[one, [-1, 0]]
            assert agrees("mols", squares, brute.mols(squares.tolist())).value in (None, count)


def test_sorting_network(rng):
    for wires in [*range(2, 15), 14, 15, 16]:
        noise = [tuple(sorted(rng.choice(wires, 2, replace=False).tolist())) for _ in range(wires)]
        layer = np.sort(rng.permutation(wires)[wires % 2 :].reshape(-1, 2)).tolist()
        for start in (noise[:2], noise, layer[: rng.integers(5, 9)]):
            network = start + bubble_sort(wires)
            for _ in range(rng.integers(3)):
                del network[rng.integers(len(network))]
            violations = brute.sorting_network(network, wires)
            verdict = agrees("sorting-network", network, violations, inputs=wires)
            assert verdict.value in (None, len(network))


@pytest.mark.parametrize("wires", [20, 32, 33, 64])
def test_a_network_that_fails_on_one_input(kernel, wires):
    """Without its last comparator, bubble sort fails only if the single 0 enters last."""
    network = bubble_sort(wires)
    assert check("sorting-network", network).value == len(network)
    assert check("sorting-network", network[:-1]).culprit == (1,) * (wires - 1) + (0,)


def test_a_network_whose_outputs_stay_many(kernel):
    """Two stars keep almost all inputs apart, so the outputs have to be streamed."""
    wires = 24
    stars = [(0, wire) for wire in range(1, wires)] + [(w, w + 1) for w in range(wires - 2, -1, -1)]
    pairs = [(wire, wire + 1) for wire in range(0, wires, 2)]
    chain = [(wire, wire + 2) for wire in range(0, wires - 2, 2)]
    for prefix in (stars, pairs + chain + chain[::-1]):
        assert check("sorting-network", prefix + bubble_sort(wires)).ok
        values = list(check("sorting-network", prefix + bubble_sort(wires)[:60]).culprit)
        for low, high in prefix + bubble_sort(wires)[:60]:
            values[low], values[high] = sorted((values[low], values[high]))
        assert values != sorted(values)


def test_quantum_code(rng):
    distances = set()
    for _ in range(60):
        qubits = int(rng.choice([2, 3, 5, 7, 9, 10]))
        generators = random_stabilizer(rng, qubits, max(1, qubits - int(rng.integers(1, 3))))
        if rng.random() < 0.3:
            generators[-1] = rng.integers(0, 4, qubits) if rng.random() < 0.5 else generators[0]
        faults, _ = brute.stabilizer_faults(generators.tolist())
        verdict = agrees("quantum-code", generators, faults, n=qubits)
        if verdict.ok:
            distances.add(verdict.value)
            assert verdict.value == brute.quantum_distance(generators.tolist())
            split = np.hstack([generators % 2, generators // 2])
            assert check("quantum-code", split) == verdict
            claimed = check("quantum-code", split, params={"distance": verdict.value + 1})
            assert len(claimed.culprit) == verdict.value
    assert distances >= {1, 2, 3}


def roots(dimension):
    """The vectors with two entries of 1 or -1. Many pairs of them touch."""
    axes = np.eye(dimension, dtype=int)
    signed = product(combinations(axes, 2), (1, -1), (1, -1))
    return np.array([one * sign + other * second for (one, other), sign, second in signed])


@pytest.mark.parametrize(
    "scale", [1, 44, 45, 5792, 5793, 2**15, 2**31, 2**53 + 1, 2**61, 10**40, 10**400]
)
def test_kissing_in_integers_of_every_width(rng, scale):
    for dimension in (2, 3, 5):
        vectors = (roots(dimension).astype(object) * scale).tolist()
        assert check("kissing", vectors).value == len(vectors)
        vectors[rng.integers(len(vectors))][rng.integers(dimension)] += int(rng.choice([-1, 1]))
        agrees("kissing", vectors, brute.kissing(vectors))


@pytest.mark.parametrize("scale", [1, 0.1, 2**-0.5, 1e-310, 1e300])
def test_kissing_in_floats(rng, scale):
    vectors = roots(4) * float(scale)
    assert check("kissing", vectors).value == len(vectors)
    for _ in range(4):
        row, column = rng.integers(len(vectors)), rng.integers(4)
        vectors[row, column] = np.nextafter(vectors[row, column], rng.choice([-np.inf, np.inf]))
        agrees("kissing", vectors, brute.kissing(vectors.tolist()))


def nudged(rng, points, share=0.2):
    steps = np.nextafter(points, rng.choice([-np.inf, np.inf], points.shape))
    return np.where(rng.random(points.shape) < share, steps, points)


@pytest.mark.parametrize("side", [1, 2, 3, 4, 5])
def test_circles_at_a_stated_radius(rng, side):
    for share, shrink in product((0, 0.1), (0, 10**-17, 10**-15)):
        centres, radius = (
            nudged(rng, grid_centres(side), share),
            Fraction(1, 2 * side) - Fraction(shrink),
        )
        violations = brute.circles(centres.tolist(), radius)
        agrees("circles-in-square", centres, violations, radius=radius)
        verdict = agrees("circles-in-square", {"centers": centres, "radius": radius}, violations)
        assert not verdict.ok or Fraction(verdict.exact) == radius


def test_the_largest_radius_that_centres_allow(rng):
    scattered = [rng.random((count, 2)) for count in (1, 2, 5, 20, 40)]
    cases = [*scattered, nudged(rng, grid_centres(4)), np.array([[1e-5, 0.5], [0.5, 0.5]])]
    for centres in cases:
        verdict = check("circles-in-square", centres)
        assert verdict == check("circles-in-square", centres.tolist())
        assert not brute.circles(centres.tolist(), verdict.exact)
        assert brute.circles(centres.tolist(), Fraction(verdict.exact) + STEP)


def test_one_close_pair_in_any_direction_and_cell(rng):
    """Among many circles, two are moved to within a few roundings of touching."""
    for _ in range(150):
        side = int(rng.integers(2, 12))
        centres = rng.permutation(grid_centres(side))
        angle = rng.choice([rng.uniform(0, math.tau), rng.integers(8) * math.tau / 8])
        centres[0] += rng.uniform(-0.1, 0.1, 2) / side
        centres[1] = centres[0] + rng.uniform(0.01, 0.2) / side * np.sin(
            [angle, angle + math.tau / 4]
        )
        squared = sum((Fraction(a) - Fraction(b)) ** 2 for a, b in centres[:2].T)
        radius = Fraction(check("circles-in-square", centres).exact)
        assert 4 * radius**2 <= squared < 4 * (radius + STEP) ** 2
        assert check("circles-in-square", centres, params={"radius": radius}).ok
        assert not check("circles-in-square", centres, params={"radius": radius + STEP}).ok


def test_spherical_code(rng):
    scattered = [rng.normal(size=shape) for shape in ((2, 3), (3, 2), (20, 3), (35, 6))]
    lengths = 10.0 ** rng.integers(-300, 300, (12, 1))
    cases = [*scattered, roots(3) * 1.0, nudged(rng, roots(3) * 0.7), roots(3) * lengths]
    for vectors in [*cases, np.array([[1.0], [-2.0]])]:
        verdict = check("spherical-code", vectors)
        assert verdict == check("spherical-code", vectors.tolist())
        cosine = Fraction(verdict.exact)
        assert agrees("spherical-code", vectors, [], cosine=cosine) == verdict
        assert not brute.spherical_code(vectors.tolist(), cosine)
        for less in (STEP, Fraction(1, 10)) if cosine > -0.9 else ():
            violations = brute.spherical_code(vectors.tolist(), cosine - less)
            assert not agrees("spherical-code", vectors, violations, cosine=cosine - less).ok


def random_metric(rng, cities, scale=1):
    """Shortest paths in a sparse graph, since such metrics often have a gap."""
    costs = np.where(random_graph(rng, cities, 0.4), rng.integers(1, 4, (cities, cities)), 9)
    costs = np.minimum(costs, costs.T) * (1 - np.eye(cities, dtype=int))
    for via in range(cities):
        costs = np.minimum(costs, costs[:, via, None] + costs[via])
    return (costs.astype(object) * scale + (costs > 0) * (scale > 1)).tolist()


@pytest.mark.parametrize("scale", [1, 10**4, 10**10, 10**25])
def test_tsp_gap_of_six_cities(rng, scale):
    prism = np.array([[0, 2, 2, 1, 3, 3], [2, 0, 2, 3, 1, 3], [2, 2, 0, 3, 3, 1]])
    prism = np.vstack([prism, np.roll(prism, 3, axis=1)]).astype(object) * scale
    for costs in [prism.tolist(), *(random_metric(rng, 6, scale) for _ in range(4))]:
        gap = brute.best_tour(costs) / brute.subtour_optimum_of_six(costs)
        assert Fraction(check("tsp-gap", costs).exact) == gap
    assert check("tsp-gap", prism).exact == "10/9"


def test_best_tours(rng):
    for cities in range(3, 14):
        costs = random_metric(rng, cities, int(rng.choice([1, 10**4, 10**10])))
        assert f"best tour {best_tour(costs)}," in check("tsp-gap", costs).reason
        assert cities > 7 or best_tour(costs) == brute.best_tour(costs)
        costs[0][1] = costs[1][0] = 4 * costs[0][1]
        agrees("tsp-gap", costs, brute.shortcuts(costs))
