# Vectors, no two of which are closer than the longest is long. The value is their number.
#
# Short integer vectors are screened exactly in 16 bits. Otherwise doubles decide every pair that is
# clear of the rounding margin, 128-bit integers the rest if they fit, and big integers if not.
from geometry cimport (
    ExactPoints, Points, find_close_pairs, find_zero_rows, read_points, rounding_margin,
    rows_kept_apart, scale_to_unit_cube,
)


cdef class Kissing(Family):
    name = "kissing"
    layout = "vectors"

    cdef size_t dimension

    def __init__(self, params):
        self.dimension = params.whole("dimension", 1, LARGEST_SIZE, ANY)

    cdef void judge(self, const Table& table, Finding& finding, Meter& meter) noexcept nogil:
        cdef Points points = read_points(table, ANY, self.dimension)
        find_zero_rows(points, finding.violations)
        if finding.needs_reason():
            finding.reject("vector ", finding.violations.culprit, " is zero")
            return
        cdef size_t clear_rows = 0 if table.rounded else rows_kept_apart(points, meter)
        cdef double longest, margin
        if clear_rows < points.count:
            longest = scale_to_unit_cube(points)
            margin = rounding_margin(points.dimension, longest)
            find_close_pairs(
                points, longest, margin, clear_rows, finding.violations, finding.doubtful, meter
            )
        if finding.violations.count == 0 and finding.doubtful.empty():
            finding.accept(points.count)
        else:
            self.settle_in_128_bits(table, finding)
        if finding.outcome == Outcome.kDeferred:
            afford_settling(table, table.rows, finding, meter)

    cdef void settle_in_128_bits(self, const Table& table, Finding& finding) noexcept nogil:
        cdef ExactPoints points
        finding.defer()
        if not points.read(table):
            return
        cdef Int128 longest = points.largest_squared_length()
        cdef Pair pair
        cdef size_t index
        for index in range(0 if finding.violations.full() else finding.doubtful.size()):
            pair = finding.doubtful[index]
            if points.squared_distance(pair) < longest:
                if finding.violations.add(pair.first, pair.second):
                    break
        finding.doubtful.clear()
        finding.accept(table.rows)
        if finding.needs_reason() and table.holds_integers():
            pair.first, pair.second = finding.violations.culprit[0], finding.violations.culprit[1]
            finding.reject(
                "vectors ", finding.violations.culprit, " are too close: their squared distance is ",
                longest - points.squared_distance(pair), " below the largest squared norm, ", longest,
            )

    cdef tuple settle(self, witness, Finding& finding):
        rows, denominator = integer_rows(witness, range(len(entries_of(witness))))
        longest = max([squared_length(row) for row in rows.values()])
        cdef size_t one, other
        for one, other in doubtful_pairs(finding):
            if finding.violations.full():
                break
            if squared_distance(rows[one], rows[other]) < longest:
                finding.violations.add(one, other)
        if finding.violations.count == 0:
            return len(rows), ""
        one, other = culprit_of(finding)
        shortfall = longest - squared_distance(rows[one], rows[other])
        reject_with(
            finding,
            f"vectors {one} and {other} are too close: their squared distance is "
            f"{shown(shortfall, denominator**2)} below the largest squared norm, "
            f"{shown(longest, denominator**2)}",
        )
