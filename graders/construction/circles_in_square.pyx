# Equal circles in the unit square. The value is the radius that is stated, or else the largest that
# the centres allow, rounded down to a decimal.
#
# Doubles decide every pair that is clear of the rounding margin. Where the centres are exactly
# doubles, and not next to the edge, they lie on a grid on which 128-bit integers decide the rest.
# Big integers take whatever remains.
from libc.math cimport INFINITY, fabs, nextafter

from geometry cimport (
    Points, add_close_on_grid, add_closest_pairs, find_close_pairs, grid_squared_distance,
    kGridBits, kLeastGridCoordinate, read_points, rounding_margin,
)

cdef enum:
    EVERY_CIRCLE = -1  # In place of the one circle that has to be compared with the edges.


cdef class CirclesInSquare(Family):
    name = "circles-in-square"
    layout = "circles"
    has_decimal_values = True

    cdef size_t count
    cdef object radius
    # These are set only if the radius is a parameter.
    cdef double least_coordinate, most_coordinate
    cdef Int128 least_grid_distance

    def __init__(self, params):
        self.count = params.whole("n", 1, LARGEST_SIZE, ANY)
        self.radius = params.rational("radius", Fraction(1, 10**9), Fraction(1, 2), None)
        if self.radius is not None:
            self.least_coordinate = double_from(self.radius)
            self.most_coordinate = -double_from(self.radius - 1)
            scale = <object>kGridBits
            self.least_grid_distance = from_integer(-((-4 * self.radius**2 * 4**scale) // 1))

    cdef void judge(self, const Table& table, Finding& finding, Meter& meter) noexcept nogil:
        cdef Points centres = read_points(table, self.count, 2)
        cdef double radius = self.least_coordinate if self.least_coordinate > 0 else table.scale
        cdef double reach = max(1.0, radius)
        cdef flag on_grid = not table.rounded and table.scale == 0
        cdef double coordinate
        cdef size_t index
        for index in range(2 * centres.count):
            coordinate = centres.coordinates[index]
            reach = max(reach, fabs(coordinate))
            on_grid &= kLeastGridCoordinate <= coordinate <= 1
        cdef double margin = rounding_margin(2, 2 * reach * reach)

        finding.defer()
        finding.facts[0] = EVERY_CIRCLE
        if radius > 0:
            find_close_pairs(
                centres, 4 * radius * radius, margin, 0, finding.violations, finding.doubtful, meter
            )
            if on_grid:
                self.judge_on_grid(centres, finding)
        else:
            add_closest_pairs(centres, margin, finding.doubtful, meter)
            if on_grid:
                keep_tightest(centres, finding)
        afford_settling(table, finding, meter)

    cdef void judge_on_grid(self, Points& centres, Finding& finding) noexcept nogil:
        cdef size_t index
        add_close_on_grid(centres, finding.doubtful, self.least_grid_distance, finding.violations)
        finding.doubtful.clear()
        cdef double x, y
        for index in range(centres.count):
            x, y = centres.coordinates[2 * index], centres.coordinates[2 * index + 1]
            if min(x, y) < self.least_coordinate or max(x, y) > self.most_coordinate:
                finding.violations.add(index)
        finding.facts[0] = 0
        finding.accept(0)

    cdef object value_of(self, Finding& finding):
        return self.radius

    cdef tuple settle(self, witness, Finding& finding):
        cdef list pairs = [] if finding.violations.full() else doubtful_pairs(finding)
        if finding.facts[0] == EVERY_CIRCLE:
            rows, side = exact.integer_rows(witness)
            circles = range(len(rows))
        else:
            circles = culprit_of(finding) or (finding.facts[0],)
            rows, side = exact.integer_rows_at(witness, [circles, *pairs])
        radius = self.radius or getattr(witness, "radius", None)
        if radius is None:
            radius = largest_radius(rows, side, circles, pairs, finding)
        elif finding.facts[0] == EVERY_CIRCLE:
            add_overlaps(rows, side, radius, pairs, finding)
        if finding.violations.count == 0:
            return radius, ""
        reject_with(finding, overlap_reason(rows, side, radius, culprit_of(finding)))


cdef double double_from(number) except? -1:
    """The least double that is not below a rational."""
    cdef double nearest = float(number)
    return nearest if Fraction(nearest) >= number else nextafter(nearest, INFINITY)


cdef void keep_tightest(Points& centres, Finding& finding) noexcept nogil:
    """Leaves only the closest pair, and notes the circle that is nearest to an edge."""
    cdef size_t index
    cdef Int128 apart, least = 0
    for index in range(finding.doubtful.size()):
        apart = grid_squared_distance(centres, finding.doubtful[index])
        if index == 0 or apart < least:
            least = apart
            finding.doubtful[0] = finding.doubtful[index]
    while finding.doubtful.size() > 1:
        finding.doubtful.pop_back()
    cdef double gap, least_gap = 1
    for index in range(2 * centres.count):
        # The difference is exact wherever it is the lesser.
        gap = min(centres.coordinates[index], 1 - centres.coordinates[index])
        if gap < least_gap:
            least_gap = gap
            finding.facts[0] = index // 2


cdef object edge_gap(list centre, side):
    return min(centre[0], centre[1], side - centre[0], side - centre[1])


cdef object largest_radius(rows, side, circles, list pairs, Finding& finding):
    """The rows are the centres times `side`. A radius of 0 or less counts as one violation."""
    gap, circle = min([(edge_gap(rows[circle], side), circle) for circle in circles])
    if gap <= 0:
        finding.violations.add(<size_t>circle)
        return 0
    least = 4 * gap * gap
    cdef size_t one, other
    for one, other in pairs:
        least = min(least, exact.squared_distance(rows[one], rows[other]))
        if least == 0:
            finding.violations.add(one, other)
            return 0
    return exact.root_below(least, 4 * side * side)


cdef int add_overlaps(rows, side, radius, list pairs, Finding& finding) except -1:
    scaled, denominator = radius.numerator * side, radius.denominator
    least = -(-4 * scaled * scaled // (denominator * denominator))
    cdef size_t one, other
    for one, other in pairs:
        if exact.squared_distance(rows[one], rows[other]) < least:
            finding.violations.add(one, other)
    for one in range(<size_t>len(rows)):
        if edge_gap(rows[one], side) * denominator < scaled:
            finding.violations.add(one)
    return 0


cdef str overlap_reason(rows, side, radius, tuple culprit):
    scaled, denominator = radius.numerator * side, radius.denominator
    if len(culprit) == 1:
        excess = scaled - edge_gap(rows[culprit[0]], side) * denominator
        if radius == 0:
            return f"the centre of circle {culprit[0]} is not inside the unit square"
        amount = exact.shown(excess, side * denominator)
        return f"circle {culprit[0]} passes the edge of the unit square by {amount}"
    one, other = culprit
    apart = exact.squared_distance(rows[one], rows[other]) * denominator * denominator
    if apart == 0:
        return f"circles {one} and {other} have the same centre"
    amount = exact.shown_root_gap(2 * scaled, apart, side * denominator)
    return f"circles {one} and {other} overlap by {amount}"
