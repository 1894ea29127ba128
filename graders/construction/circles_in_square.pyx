# Equal circles in the unit square. The value is the radius that is stated, or else the largest that
# the centres allow, rounded down to a decimal.
#
# Where the centres are exactly doubles, and not next to the edge, they lie on a grid on which
# 128-bit integers measure the neighbours, and that settles a valid packing. Otherwise doubles decide
# every pair that is clear of the rounding margin, and the grid or big integers the rest.
from libc.math cimport fabs

from geometry cimport (
    GridPoints, Points, add_closest_pairs, find_close_pairs, kGridBits, read_points, rounding_margin,
)


cdef class CirclesInSquare(Family):
    """A deferred finding's first fact says whether the grid has counted all violations.

    Its value, unless 0, is the square of the largest diameter on the grid.
    """

    name = "circles-in-square"
    layout = "circles"
    has_decimal_values = True

    cdef size_t count
    cdef object radius
    # These are set only if the radius is a parameter.
    cdef double rounded_radius
    cdef int64_t grid_radius
    cdef Int128 grid_squared_diameter

    def __init__(self, params):
        self.count = params.whole("n", 1, LARGEST_SIZE, ANY)
        self.radius = params.rational("radius", Fraction(1, 10**9), Fraction(1, 2), None)
        if self.radius is not None:
            self.rounded_radius = self.radius
            scaled = self.radius * (<int64_t>1 << kGridBits)
            self.grid_radius = -(-scaled // 1)
            self.grid_squared_diameter = from_integer(-(-4 * scaled * scaled // 1))

    cdef void judge(self, const Table& table, Finding& finding, Meter& meter) noexcept nogil:
        cdef Points centres = read_points(table, self.count, 2)
        cdef GridPoints grid
        cdef flag on_grid = not table.rounded and table.scale == 0 and grid.read(centres, meter)
        finding.defer()
        if on_grid and self.holds_on_grid(grid, finding, meter):
            return

        cdef double radius = self.rounded_radius if self.rounded_radius > 0 else table.scale
        cdef double reach = max(1.0, radius)
        cdef size_t index
        for index in range(0 if on_grid else 2 * centres.count):
            reach = max(reach, fabs(centres.coordinates[index]))
        cdef double margin = rounding_margin(2, 2 * reach * reach)
        if radius == 0:
            add_closest_pairs(centres, margin, finding.doubtful, meter)
        else:
            find_close_pairs(
                centres, 4 * radius * radius, margin, 0, finding.violations, finding.doubtful, meter
            )
        if on_grid and radius > 0:
            grid.add_close(finding.doubtful, self.grid_squared_diameter, finding.violations)
            grid.add_near_edge(self.grid_radius, finding.violations)
            finding.doubtful.clear()
            finding.facts[0] = True
        elif not finding.violations.full():
            afford_settling(table, table.rows, finding, meter)

    cdef flag holds_on_grid(self, GridPoints& grid, Finding& finding, Meter& meter) noexcept nogil:
        cdef Int128 wanted = self.grid_squared_diameter
        cdef Int128 widest = 2 * grid.edge_gap()
        if wanted == 0:
            finding.value = grid.least_squared_distance(widest * widest, 1, meter)
            return finding.value != 0
        if grid.edge_gap() < self.grid_radius:
            return False
        if grid.least_squared_distance(wanted, wanted, meter) < wanted:
            return False
        finding.accept(0)
        return True

    cdef object value_of(self, Finding& finding):
        return self.radius

    cdef tuple settle(self, witness, Finding& finding):
        if finding.value != 0:
            unit = to_integer(<Int128>4 << 2 * kGridBits)
            return root_below(to_integer(finding.value), unit), ""
        cdef list pairs = [] if finding.violations.full() else doubtful_pairs(finding)
        radius = self.radius or getattr(witness, "radius", None)
        if finding.facts[0] or finding.violations.full():
            rows, side = integer_rows(witness, culprit_of(finding))
        else:
            outermost = near_the_edge(entries_of(witness), radius)
            rows, side = integer_rows(witness, rows_in([outermost, culprit_of(finding), *pairs]))
            if radius is None:
                radius = largest_radius(rows, side, pairs, outermost, finding)
            else:
                add_overlaps(rows, side, radius, pairs, outermost, finding)
        if finding.violations.count == 0:
            return radius, ""
        reject_with(finding, overlap_reason(rows, side, radius, culprit_of(finding)))


cdef list near_the_edge(centres, radius):
    """All circles that may pass the edge or, without a radius, that may be the nearest to it."""
    centres = centres.astype(np.float64, copy=False)
    gaps = 0.5 - np.maximum(np.abs(centres[:, 0] - 0.5), np.abs(centres[:, 1] - 0.5))
    reach = gaps.min() if radius is None else float(min(radius, 1))
    return np.flatnonzero(gaps <= reach + 1e-12 * (1 + abs(reach))).tolist()


cdef object edge_gap(list centre, side):
    return min(centre[0], centre[1], side - centre[0], side - centre[1])


cdef object largest_radius(dict rows, side, list pairs, list outermost, Finding& finding):
    """The rows are the centres times `side`. A radius of 0 or less counts as one violation."""
    gap, circle = min([(edge_gap(rows[circle], side), circle) for circle in outermost])
    if gap <= 0:
        finding.violations.add(<size_t>circle)
        return 0
    least = 4 * gap * gap
    cdef size_t one, other
    for one, other in pairs:
        least = min(least, squared_distance(rows[one], rows[other]))
        if least == 0:
            finding.violations.add(one, other)
            return 0
    return root_below(least, 4 * side * side)


cdef int add_overlaps(
    dict rows, side, radius, list pairs, list outermost, Finding& finding
) except -1:
    scaled, denominator = radius.numerator * side, radius.denominator
    least = -(-4 * scaled * scaled // (denominator * denominator))
    cdef size_t one, other
    for one, other in pairs:
        if squared_distance(rows[one], rows[other]) < least:
            finding.violations.add(one, other)
    for one in outermost:
        if edge_gap(rows[one], side) * denominator < scaled:
            finding.violations.add(one)
    return 0


cdef str overlap_reason(rows, side, radius, tuple culprit):
    scaled, denominator = radius.numerator * side, radius.denominator
    if len(culprit) == 1:
        excess = scaled - edge_gap(rows[culprit[0]], side) * denominator
        if radius == 0:
            return f"the centre of circle {culprit[0]} is not inside the unit square"
        amount = shown(excess, side * denominator)
        return f"circle {culprit[0]} passes the edge of the unit square by {amount}"
    one, other = culprit
    apart = squared_distance(rows[one], rows[other]) * denominator * denominator
    if apart == 0:
        return f"circles {one} and {other} have the same centre"
    amount = shown_root_gap(2 * scaled, apart, side * denominator)
    return f"circles {one} and {other} overlap by {amount}"
