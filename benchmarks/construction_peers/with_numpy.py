"""Each family's check in vectorised NumPy, at its task's parameters. Each returns the value, or 0.

They are exact, as the graders are: floats only filter, and near ties go to Python's integers.
"""

import math
from fractions import Fraction

import numpy as np

MARGIN = 1e-13


def _has_clique(joined, size):
    """All partial cliques of one size at a time, each as the bit mask of its later candidates."""
    bits = np.uint64(1) << np.arange(len(joined), dtype=np.uint64)
    later = np.triu(joined, 1).astype(np.uint64) @ bits
    sets = later
    for needed in range(size - 1, 1, -1):
        sets = sets[np.bitwise_count(sets) >= needed]
        members = np.unpackbits(sets.view(np.uint8), bitorder="little").view(bool).nonzero()[0]
        sets = sets[members >> 6] & later[members & 63]
    return sets.any()


def ramsey(matrix):
    if matrix.max() > 1 or (matrix != matrix.T).any():
        return 0
    return 0 if _has_clique(matrix, 5) or _has_clique(1 - matrix, 5) else len(matrix)


def girth5(edges):
    matrix = np.zeros((124, 124), np.float32)
    matrix[edges[:, 0], edges[:, 1]] = matrix[edges[:, 1], edges[:, 0]] = 1
    walks = matrix @ matrix + matrix
    np.fill_diagonal(walks, 0)
    valid = edges.min() >= 0 and not matrix.trace() and walks.max() <= 1
    return np.count_nonzero(matrix) // 2 if valid else 0


def cage(edges):
    """A cubic graph has girth 13 just if every ball of radius 6 is as large as a tree's."""
    arcs = np.concatenate([edges, edges[:, ::-1]])
    if (np.bincount(arcs[:, 0]) != 3).any():
        return 0
    neighbours = arcs[np.argsort(arcs[:, 0]), 1].reshape(-1, 3).T
    balls = np.packbits(np.eye(neighbours.shape[1], 320, dtype=bool), axis=1).view(np.uint64)
    for _ in range(6):
        balls = balls | balls[neighbours[0]] | balls[neighbours[1]] | balls[neighbours[2]]
    return len(balls) if np.bitwise_count(balls).sum() == len(balls) * (3 * 2**6 - 2) else 0


def _packed(words):
    return words @ (1 << np.arange(words.shape[1], dtype=np.uint32))


def binary_code(words):
    packed = _packed(words)
    close = np.count_nonzero(np.bitwise_count(packed[:, None] ^ packed) < 10)
    return len(words) if words.max() <= 1 and close == len(words) else 0


_FLIPS = np.array([0, *(1 << np.arange(10))])


def covering_code(words):
    packed = _packed(words)
    covered = np.zeros(1024, bool)
    covered[packed[:, None] ^ _FLIPS] = True
    return np.count_nonzero(np.bincount(packed)) if words.max() <= 1 and covered.all() else 0


def capset(points):
    ones, twos = _packed(points == 1).astype(np.uint16), _packed(points == 2).astype(np.uint16)
    keys, negated, zeros = ones | twos << 7, twos | ones << 7, (127 ^ ones ^ twos) * 129
    present = np.zeros(1 << 14, bool)
    present[keys] = True
    thirds = keys[:, None] & keys | zeros[:, None] & negated | negated[:, None] & zeros
    valid = points.max() <= 2 and np.count_nonzero(present.take(thirds)) == len(points)
    return len(points) if valid else 0


def vdw(colours):
    for step in range(1, (len(colours) - 1) // 6 + 1):
        mixed = colours[:-step] ^ colours[step:]
        mixed = mixed[:-step] | mixed[step:]
        if not (mixed[: -4 * step] | mixed[2 * step : -2 * step] | mixed[4 * step :]).all():
            return 0
    return len(colours) if colours.max() <= 1 else 0


def mols(squares):
    count, order, _ = squares.shape
    tables = np.concatenate([np.indices((order, order)), squares]).reshape(count + 2, -1)
    one, other = np.triu_indices(count + 2, 1)
    pairs = tables[one] * order + tables[other] + np.arange(len(one))[:, None] * order**2
    return count if squares.max() < order and np.bincount(pairs.ravel()).max() == 1 else 0


ALL_INPUTS = np.packbits(np.arange(1 << 16) >> np.arange(16)[:, None] & 1, axis=1).view(np.uint64)


def sorting_network(comparators):
    wires = list(ALL_INPUTS)
    for low, high in comparators.tolist():
        if not 0 <= low < high:
            return 0
        wires[low], wires[high] = wires[low] & wires[high], wires[low] | wires[high]
    wires = np.array(wires)
    return 0 if (wires[:-1] & ~wires[1:]).any() else len(comparators)


def quantum_code(generators):
    """Meets in the middle. A key is a syndrome, above a remainder modulo the group."""
    count, qubits = generators.shape
    x, z = (generators & 1).astype(np.int64), (generators >> 1).astype(np.int64)
    if ((x @ z.T + z @ x.T) & 1).any():
        return 0
    powers = 1 << np.arange(2 * qubits)
    basis, remainders = [], powers
    for row in (np.hstack([x, z]) @ powers).tolist():
        for each in basis:
            row = min(row, row ^ each)
        basis.append(row)
        remainders = np.minimum(remainders, remainders ^ row)
    if 0 in basis:
        return 0
    kept = np.flatnonzero(np.bitwise_or.reduce(remainders) & powers)
    shift = len(kept)
    keys = (remainders[:, None] >> kept & 1) @ powers[:shift]
    keys |= powers[:count] @ np.hstack([z, x]) << shift
    singles = np.column_stack([keys[:qubits], keys[qubits:], keys[:qubits] ^ keys[qubits:]]).ravel()
    places = np.arange(3 * qubits) // 3
    table = np.full(1 << count, -1)
    table[0] = 0
    errors, last = np.zeros(1, np.int64), np.full(1, -1)
    for weight in range(1, qubits + 1):
        parents, added = np.nonzero(last[:, None] < places)
        errors, last = errors[parents] ^ singles[added], places[added]
        known = table[errors >> shift]
        if ((known >= 0) & (known != errors)).any():
            return 2 * weight - 1
        table[errors >> shift] = errors
        if (table[errors >> shift] != errors).any():
            return 2 * weight
    return 0


def kissing(vectors):
    """Single-precision products are exact for coordinates this small."""
    if np.abs(vectors).max() > 500:
        raise NotImplementedError
    points = vectors.astype(np.float32)
    norms = (points * points).sum(axis=1)
    ones = np.ones_like(norms)
    left, right = (
        np.column_stack([2 * points, ones, norms]),
        np.column_stack([points, -norms, -ones]),
    )
    close = np.count_nonzero(left @ right.T > -norms.max())
    return len(vectors) if norms.min() > 0 and close == len(vectors) else 0


RADIUS = Fraction("0.051401071774376")
LEAST_SQUARE = math.ceil(4 * RADIUS**2 * 2**124)


def circles_in_square(centres):
    if not RADIUS <= centres.min() <= centres.max() <= 1 - RADIUS:
        return 0
    x, y = centres.T
    squares = (x[:, None] - x) ** 2 + (y[:, None] - y) ** 2
    one, other = np.nonzero(squares < 4 * float(RADIUS) ** 2 + MARGIN)
    grid = (centres * 2.0**62).astype(np.int64)
    apart = (grid[one] - grid[other])[one < other].tolist()
    return float(RADIUS) if all(dx * dx + dy * dy >= LEAST_SQUARE for dx, dy in apart) else 0


def largest_cosine(vectors, pairs):
    """Exactly, among the given pairs, and rounded up to 30 decimals."""
    rows = [[int(each) for each in row] for row in (vectors * 2.0**80).tolist()]
    norms = [x * x + y * y + z * z for x, y, z in rows]
    best_top, best_bottom = 0, 1
    for one, other in pairs:
        (x, y, z), (u, v, w) = rows[one], rows[other]
        top, bottom = (x * u + y * v + z * w) ** 2, norms[one] * norms[other]
        if top * best_bottom > best_top * bottom:
            best_top, best_bottom = top, bottom
    return (math.isqrt(best_top * 10**60 // best_bottom) + 1) / 10**30


def spherical_code(vectors):
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    cosines = np.triu(units @ units.T, 1)
    return largest_cosine(vectors, np.argwhere(cosines > cosines.max() - MARGIN).tolist())


def tsp_gap(costs):
    """Only the best tour, by layers of sets. The linear program is left out."""
    if (costs[:, None] > costs[:, :, None] + costs).any():
        return 0
    others = len(costs) - 1
    matrix = costs.astype(np.int16)
    sets = np.arange(1 << others)
    sizes = np.bitwise_count(sets)
    paths = np.full((others, len(sets)), 16000, np.int16)
    paths[range(others), 1 << np.arange(others)] = matrix[others, :others]
    for size in range(1, others):
        layer = sets[sizes == size]
        before = paths[:, layer]
        for last in range(others):
            outside = layer >> last & 1 == 0
            extended = (before + matrix[:others, last, None]).min(axis=0)
            paths[last, layer[outside] | 1 << last] = extended[outside]
    return int((paths[:, -1] + matrix[:others, others]).min())
