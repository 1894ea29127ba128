# Points over GF(3) with no three on a line. The value is their number.
from combinatorics cimport find_lines, kMaxTernaryDimension


cdef class Capset(Family):
    name = "capset"
    layout = "digits"

    cdef size_t dimension

    def __init__(self, params):
        self.dimension = params.whole("dimension", 1, kMaxTernaryDimension, ANY)

    cdef void judge(self, const Table& table, Finding& finding, Meter& meter) noexcept nogil:
        cdef SmallEntries digits
        digits.read(table, 2, meter)
        if table.size() == 0:
            finding.reject("found no points")
        elif self.dimension != ANY and table.columns != self.dimension:
            finding.reject(
                "found ", table.columns, " coordinates to a point, but wanted ", self.dimension
            )
        elif table.columns > kMaxTernaryDimension:
            finding.give_up("the dimension is above the limit of ", kMaxTernaryDimension)
        else:
            self.judge_points(digits.data(), table, finding, meter)

    cdef void judge_points(
        self, const uint8_t* digits, const Table& table, Finding& finding, Meter& meter
    ) noexcept nogil:
        cdef size_t size = find_lines(digits, table.rows, table.columns, finding.violations, meter)
        if finding.needs_reason():
            finding.reject("points ", finding.violations.culprit, " lie on a line")
        finding.accept(size, table.rows - size)

    def note(self, repeats, _):
        return repeats_note(repeats)
