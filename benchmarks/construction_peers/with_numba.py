"""Each family's check in Numba, at its task's parameters. Each returns the value, or 0.

They use bit sets, the processor's bit counts, and loops that vectorise. They check their input and
are exact, as the graders are.
"""

import math

import numpy as np
from numba import boolean, njit, uint8, uint32, uint64
from numba.extending import intrinsic

from benchmarks.construction_peers.with_numpy import (
    ALL_INPUTS,
    LEAST_SQUARE,
    MARGIN,
    RADIUS,
    largest_cosine,
)

compiled = njit(error_model="numpy")
ONE = np.uint64(1)


@intrinsic
def popcount(_, word):
    return word(word), lambda context, builder, signature, words: builder.ctpop(words[0])


@intrinsic
def lowest_bit(_, word):
    def generate(context, builder, signature, words):
        return builder.cttz(words[0], context.get_constant(boolean, True))

    return word(word), generate


@compiled
def _has_clique(later, size):
    stack = np.empty(size, np.uint64)
    depth, candidates = 0, (ONE << uint64(len(later))) - ONE
    while True:
        if popcount(candidates) < uint64(size - depth):
            if depth == 0:
                return False
            depth -= 1
            candidates = stack[depth]
        elif depth == size - 1:
            return True
        else:
            child = candidates & later[lowest_bit(candidates)]
            candidates &= candidates - ONE
            if popcount(child) >= uint64(size - depth - 1):
                stack[depth] = candidates
                depth, candidates = depth + 1, child


@compiled
def ramsey(matrix):
    order = len(matrix)
    red, blue = np.empty(order, np.uint64), np.empty(order, np.uint64)
    faults = 0
    for one in range(order):
        row = uint64(0)
        for other in range(uint64(one + 1), uint64(order)):
            row |= uint64(matrix[one, other]) << other
            faults |= matrix[one, other] >> 1 | matrix[one, other] ^ matrix[other, one]
        red[one], blue[one] = row, ~row & ~((uint64(2) << uint64(one)) - ONE)
    return 0 if faults or _has_clique(red, 5) or _has_clique(blue, 5) else order


@compiled
def girth5(edges):
    rows = np.zeros((2, 124), np.uint64)
    for index in range(len(edges)):
        one, other = uint64(edges[index, 0]), uint64(edges[index, 1])
        if one >= 124 or other >= 124 or one == other:
            return 0
        rows[other >> uint64(6), one] |= ONE << (other & uint64(63))
        rows[one >> uint64(6), other] |= ONE << (one & uint64(63))
    low, high = rows[0], rows[1]
    faults = ends = uint64(0)
    for index in range(len(edges)):
        one, other = uint64(edges[index, 0]), uint64(edges[index, 1])
        faults |= low[one] & low[other] | high[one] & high[other]
    for one in range(124):
        mine, yours = low[one], high[one]
        ends += popcount(mine) + popcount(yours)
        for other in range(one):
            faults |= (popcount(mine & low[other]) + popcount(yours & high[other])) >> ONE
    return 0 if faults else int(ends) // 2


@compiled
def cage(edges):
    """Searches six levels from each vertex, among the later ones."""
    order = edges.max() + 1
    neighbours, degrees = np.empty((order, 3), np.uint32), np.zeros(order, np.uint32)
    for index in range(len(edges)):
        for end in range(2):
            vertex = edges[index, end]
            if vertex < 0 or degrees[vertex] == 3:
                return 0
            neighbours[vertex, degrees[vertex]] = edges[index, 1 - end]
            degrees[vertex] += 1
    if degrees.min() < 3:
        return 0
    marks, queue = np.zeros(order, np.uint32), np.empty(order + 1, np.uint32)
    for root in range(order):
        seen = uint32(root + 1)
        marks[root], queue[0] = 2**32 - 1, root
        begin, end = uint64(0), ONE
        for depth in range(6):
            met, tail = 0, end
            for index in range(begin, end):
                vertex = queue[index]
                for slot in range(3):
                    other = neighbours[vertex, slot]
                    mark = marks[other]
                    met += mark == seen
                    queue[tail] = other
                    tail += uint64(mark < seen)
                    marks[other] = max(mark, seen)
            if met != (int(end - begin) if depth >= 2 else 0):
                return 0
            begin, end = end, tail
    return order


@njit(inline="always")
def _pack(rows, width, plane):
    packed = np.empty(len(rows), np.uint32)
    for row in range(len(rows)):
        word = uint32(0)
        for place in range(width):
            word |= uint32(rows[row, place] >> plane & 1) << place
        packed[row] = word
    return packed


@compiled
def _largest(table):
    flat = table.ravel()
    largest = uint8(0)
    for index in range(len(flat)):
        largest = max(largest, flat[index])
    return largest


@compiled
def binary_code(words):
    packed = _pack(words, 24, 0)
    least = uint32(24)
    for later in range(len(packed)):
        word = packed[later]
        for earlier in range(later):
            least = min(least, popcount(uint32(word ^ packed[earlier])))
    return len(words) if least >= 10 and _largest(words) <= 1 else 0


@compiled
def covering_code(words):
    covered, chosen = np.zeros(1024, np.uint8), np.zeros(1024, np.uint8)
    count = 0
    for word in _pack(words, 10, 0):
        count += 1 - chosen[word]
        chosen[word] = covered[word] = 1
        for place in range(10):
            covered[word ^ uint32(1 << place)] = 1
    everywhere = uint8(1)
    for word in range(1024):
        everywhere = min(everywhere, covered[word])
    return count if everywhere and _largest(words) <= 1 else 0


@compiled
def capset(points):
    ones, twos = _pack(points, 7, 0), _pack(points, 7, 1)
    keys, negated, zeros = np.empty_like(ones), np.empty_like(ones), np.empty_like(ones)
    present = np.zeros(1 << 14, np.uint8)
    for row in range(len(ones)):
        keys[row], negated[row] = ones[row] | twos[row] << 7, twos[row] | ones[row] << 7
        zeros[row] = (127 & ~(ones[row] | twos[row])) * 129
        present[keys[row]] = 1
    thirds = np.empty_like(ones)
    hits = 0
    for later in range(len(keys)):
        key, negative, zero = keys[later], negated[later], zeros[later]
        for earlier in range(later):
            thirds[earlier] = (
                key & keys[earlier] | zero & negated[earlier] | negative & zeros[earlier]
            )
        for earlier in range(later):
            hits |= present[thirds[earlier]]
    return 0 if hits or _largest(points) > 2 else len(points)


@compiled
def vdw(colours):
    length = len(colours)
    bits = np.zeros(length // 64 + 2, np.uint64)
    for at in range(length):
        bits[at >> 6] |= uint64(colours[at]) << uint64(at & 63)
    mixed = np.empty_like(bits)
    for step in range(1, (length - 1) // 6 + 1):
        starts = length - 6 * step
        count = uint64(starts // 64 + 1)
        mixed[:count] = 0
        mixed[count - ONE] = ~uint64(0) << uint64(starts & 63)
        for term in range(1, 7):
            skip, shift = uint64(term * step >> 6), uint64(term * step & 63)
            for word in range(count):
                upper = bits[word + skip + ONE] << ONE << uint64(63) - shift
                mixed[word] |= bits[word] ^ (bits[word + skip] >> shift | upper)
        plain = uint64(0)
        for word in range(count):
            plain |= ~mixed[word]
        if plain:
            return 0
    return length if _largest(colours) <= 1 else 0


@compiled
def mols(squares):
    count, order, _ = squares.shape
    if _largest(squares) >= order:
        return 0
    cells = squares.reshape(count, order * order)
    bits = np.empty(order * order, np.uint32)
    met = np.empty(order, np.uint32)
    everywhere = full = uint32((1 << order) - 1)
    for later in range(count):
        for cell in range(order * order):
            bits[cell] = uint32(1) << cells[later, cell]
        met[:] = 0
        for row in range(order):
            in_row = uint32(0)
            for column in range(order):
                in_row |= bits[uint64(row * order + column)]
                met[column] |= bits[uint64(row * order + column)]
            everywhere &= in_row
        for earlier in range(later + 1):
            for symbol in range(order):
                everywhere &= met[symbol]
                met[symbol] = 0
            for cell in range(order * order if earlier < later else 0):
                met[cells[earlier, cell]] |= bits[cell]
    return count if everywhere == full else 0


@compiled
def sorting_network(comparators):
    """All inputs at once, in blocks that stay in the first-level cache."""
    for index in range(len(comparators)):
        if not 0 <= comparators[index, 0] < comparators[index, 1] < 16:
            return 0
    wires = np.empty((16, 256), np.uint64)
    disorder = uint64(0)
    for start in range(0, 1024, 256):
        for wire in range(16):
            for word in range(256):
                wires[wire, word] = ALL_INPUTS[wire, uint64(start + word)]
        for index in range(len(comparators)):
            low, high = wires[comparators[index, 0]], wires[comparators[index, 1]]
            for word in range(256):
                low[word], high[word] = low[word] & high[word], low[word] | high[word]
        for wire in range(15):
            for word in range(256):
                disorder |= wires[wire, word] & ~wires[wire + 1, word]
    return 0 if disorder else len(comparators)


@compiled
def _single_errors(generators):
    """The syndrome of each one-qubit operator, and its remainder modulo the group."""
    count, qubits = generators.shape
    x, z = _pack(generators, 25, 0), _pack(generators, 25, 1)
    basis = np.empty(count, np.int64)
    errors = np.zeros((3 * qubits, 2), np.int64)
    for row in range(count):
        basis[row] = x[row] | np.int64(z[row]) << 32
        for earlier in range(row):
            basis[row] = min(basis[row], basis[row] ^ basis[earlier])
            if popcount(x[row] & z[earlier] ^ z[row] & x[earlier]) & 1:
                return errors[:0]
        if basis[row] == 0:
            return errors[:0]
    for qubit in range(qubits):
        for letter, checks in enumerate((z, x)):
            syndrome, remainder = 0, 1 << qubit + 32 * letter
            for row in range(count):
                syndrome |= np.int64(checks[row] >> qubit & 1) << row
                remainder = min(remainder, remainder ^ basis[row])
            for single in (3 * qubit + letter, 3 * qubit + 2):
                errors[single, 0] ^= syndrome
                errors[single, 1] ^= remainder
    return errors


@compiled
def quantum_code(generators):
    """Meets in the middle, as far as it takes to tell distance 5 from the others."""
    singles = _single_errors(generators)
    if len(singles) == 0 or _largest(generators) > 3:
        return 0
    slots = np.zeros(1 << 14, np.uint16)
    errors = np.empty((2800, 3), np.int64)  # The syndrome, the remainder and the next single.
    errors[1], slots[0] = 0, 1
    begin, end = 1, 2
    for weight in range(1, 4):
        tail = end
        for entering in range(2 if weight < 3 else 1):
            for parent in range(begin, end):
                for single in range(uint64(errors[parent, 2]), uint64(len(singles))):
                    syndrome = errors[parent, 0] ^ singles[single, 0]
                    remainder = errors[parent, 1] ^ singles[single, 1]
                    slot = uint64(syndrome) * uint64(0x9E3779B97F4A7C15) >> uint64(50)
                    while slots[slot] and errors[slots[slot], 0] != syndrome:
                        slot = slot + ONE & uint64(len(slots) - 1)
                    if slots[slot] and errors[slots[slot], 1] != remainder:
                        return 2 * weight - 1 + entering
                    if entering:
                        errors[tail, 0], errors[tail, 1] = syndrome, remainder
                        errors[tail, 2] = (int(single) // 3 + 1) * 3
                        slots[slot] = tail
                        tail += 1
        begin, end = end, tail
    return 0


@njit(error_model="numpy", fastmath=True)
def kissing(vectors):
    """Single-precision products are exact for coordinates this small."""
    count = len(vectors)
    columns, norms = np.empty((13, count), np.float32), np.zeros(count, np.float32)
    for row in range(count):
        for axis in range(13):
            if abs(vectors[row, axis]) > 500:
                raise NotImplementedError
            columns[axis, row] = vectors[row, axis]
            norms[row] += vectors[row, axis] ** 2
    longest = norms.max()
    close = False
    for later in range(count):
        limit = longest - norms[later]
        for earlier in range(later):
            inner = np.float32(0)
            for axis in range(13):
                inner += columns[axis, later] * columns[axis, earlier]
            close |= norms[earlier] - (inner + inner) < limit
    return 0 if close or norms.min() == 0 else count


_LEAST_HIGH, _LEAST_LOW = divmod(LEAST_SQUARE, 2**62)
_LOW_EDGE = math.ceil(RADIUS * 2**62)
_RADIUS = float(RADIUS)


@compiled
def _too_close(dx, dy):
    """Sums two squares of up to 62 bits, in halves."""
    high = middle = low = uint64(0)
    for apart in (uint64(abs(dx)), uint64(abs(dy))):
        upper, lower = apart >> uint64(31), apart & uint64(2**31 - 1)
        high, middle, low = high + upper * upper, middle + upper * lower, low + lower * lower
    low += (middle & uint64(2**30 - 1)) << uint64(32)
    high += (middle >> uint64(30)) + (low >> uint64(62))
    low &= uint64(2**62 - 1)
    return high < uint64(_LEAST_HIGH) or (high == uint64(_LEAST_HIGH) and low < uint64(_LEAST_LOW))


@compiled
def circles_in_square(centres):
    x, y = centres[:, 0].copy(), centres[:, 1].copy()
    grid = np.empty(centres.shape, np.int64)
    for row in range(len(x)):
        for axis in range(2):
            grid[row, axis] = centres[row, axis] * 2.0**62 if 0 < centres[row, axis] < 1 else 0
            if not _LOW_EDGE <= grid[row, axis] <= 2**62 - _LOW_EDGE:
                return 0.0
    limit = 4 * _RADIUS**2 + MARGIN
    for later in range(len(x)):
        for start in range(0, later, 64):
            near = uint64(0)
            for lane in range(uint64(min(64, later - start))):
                earlier = uint64(start) + lane
                square = (x[later] - x[earlier]) ** 2 + (y[later] - y[earlier]) ** 2
                near |= uint64(square < limit) << lane
            while near:
                earlier = uint64(start) + lowest_bit(near)
                near &= near - ONE
                if _too_close(grid[later, 0] - grid[earlier, 0], grid[later, 1] - grid[earlier, 1]):
                    return 0.0
    return _RADIUS


@compiled
def _near_ties(vectors):
    count = len(vectors)
    x, y, z = (vectors / np.sqrt((vectors * vectors).sum(axis=1)).reshape(count, 1)).T.copy()
    cosines = np.zeros((count, count))
    for later in range(count):
        for each in range(later):
            cosines[later, each] = x[later] * x[each] + y[later] * y[each] + z[later] * z[each]
    return np.argwhere(cosines > cosines.max() - MARGIN)


def spherical_code(vectors):
    """Numba has no wide integers, so the near ties go back to Python."""
    return largest_cosine(vectors, _near_ties(vectors).tolist())


@compiled
def tsp_gap(costs):
    """Only the best tour. The linear program is left out."""
    others = len(costs) - 1
    steps = np.zeros((others + 1, 32), np.int16)
    for one in range(others + 1):
        for other in range(others):
            steps[one, other] = costs[one, other]
            if (costs[one, other] > costs[one] + costs[other]).any():
                return 0
    # paths[set, city]: from the last city, through the set, to a city outside it.
    paths = np.empty((1 << others, 32), np.int16)
    paths[0] = steps[others]
    for members in range(ONE, uint64(1 << others)):
        best = paths[members]
        for city in range(32):
            best[city] = 2**15 - 1
        left = members
        while left:
            last = lowest_bit(left)
            left &= left - ONE
            length = paths[members ^ ONE << last, last]
            for city in range(32):
                best[city] = min(best[city], np.int16(length + steps[last, city]))
    everyone = (1 << others) - 1
    return min([paths[everyone ^ 1 << last, last] + steps[others, last] for last in range(others)])


def over_stack(check):
    """The loop over a stack is compiled too, where the check is."""

    def check_all(stack):
        values = np.empty(len(stack))
        for index in range(len(stack)):
            values[index] = check(stack[index])
        return values

    return compiled(check_all) if hasattr(check, "py_func") else check_all
