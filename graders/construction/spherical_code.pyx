# Different directions. The value is the largest cosine between two, rounded up to a decimal.
#
# Doubles find the pairs that can be the closest, long doubles thin them out, and big integers
# compare those that remain. No root is taken before the end: cosines are compared as c |c|.
from geometry cimport (
    Points, add_closest_pairs, directions_of, find_close_pairs, find_zero_rows, keep_least_angles,
    read_points, rounding_margin,
)


cdef class SphericalCode(Family):
    name = "spherical-code"
    layout = "directions"
    has_decimal_values = True

    cdef size_t count, dimension
    cdef object cosine
    cdef double least_squared_distance

    def __init__(self, params):
        self.count = params.whole("n", 2, LARGEST_SIZE, ANY)
        self.dimension = params.whole("dimension", 1, LARGEST_SIZE, ANY)
        self.cosine = params.rational("cosine", -1, 1, 1)
        self.least_squared_distance = 2 - 2 * self.cosine

    cdef void judge(self, const Table& table, Finding& finding, Meter& meter) noexcept nogil:
        cdef Points points = read_points(table, self.count, self.dimension)
        find_zero_rows(points, finding.violations)
        if finding.needs_reason():
            finding.reject("vector ", finding.violations.culprit, " is zero")
            return
        if points.count < 2:
            finding.reject("found one point, but an angle takes two")
            return
        cdef Points directions = directions_of(points)
        cdef double margin = rounding_margin(points.dimension, 1)
        if self.least_squared_distance > 0:
            find_close_pairs(
                directions, self.least_squared_distance, margin, 0, finding.violations,
                finding.doubtful, meter,
            )
        cdef flag only_closest = finding.doubtful.empty() and self.least_squared_distance > 0
        if finding.violations.count == 0:
            add_closest_pairs(directions, margin, finding.doubtful, meter)
            if (only_closest or self.least_squared_distance == 0) and fits_doubles(table):
                keep_least_angles(points, finding.doubtful)
        afford_settling(table, min(table.rows, 2 * finding.doubtful.size() + 2), finding, meter)
        finding.defer()

    cdef tuple settle(self, witness, Finding& finding):
        cdef list pairs = [] if finding.violations.full() else sorted(set(doubtful_pairs(finding)))
        if finding.violations.count != 0:
            pairs.append(culprit_of(finding))
        rows = integer_rows(witness, rows_in(pairs))[0]
        allowed_top = self.cosine.numerator * abs(self.cosine.numerator)
        allowed_bottom = self.cosine.denominator**2
        largest_top, largest_bottom = -1, 1
        cdef size_t one, other
        for one, other in pairs[: len(pairs) - (finding.violations.count != 0)]:
            top, bottom = signed_squared_cosine(rows[one], rows[other])
            if top == bottom or top * allowed_bottom > allowed_top * bottom:
                if finding.violations.add(one, other):
                    break
            elif top * largest_bottom > largest_top * bottom:
                largest_top, largest_bottom = top, bottom
        if finding.violations.count == 0:
            return min(root_above(largest_top, largest_bottom), self.cosine), ""
        one, other = culprit_of(finding)
        top, bottom = signed_squared_cosine(rows[one], rows[other])
        if top == bottom:
            reject_with(finding, f"vectors {one} and {other} have the same direction")
            return None
        gap = root_above(top, bottom) - self.cosine
        excess = shown(gap.numerator, gap.denominator)
        reject_with(finding, f"the cosine of vectors {one} and {other} is too large by {excess}")


cdef tuple signed_squared_cosine(list one, list other):
    product = one_squared = other_squared = 0
    for mine, theirs in zip(one, other):
        product += mine * theirs
        one_squared += mine * mine
        other_squared += theirs * theirs
    return product * abs(product), one_squared * other_squared
