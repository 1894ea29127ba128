# Colourings with no arithmetic progression of k terms in one colour. The value is the length.
from combinatorics cimport find_progressions


cdef class VanDerWaerden(Family):
    name = "vdw"
    layout = "colouring"

    cdef size_t colours, terms, length

    def __init__(self, params):
        self.colours = params.whole("colours", 1, 256, 2)
        self.terms = params.whole("k", 2, LARGEST_SIZE)
        self.length = params.whole("length", 1, LARGEST_SIZE, ANY)

    cdef void judge(self, const Table& table, Finding& finding, Meter& meter) noexcept nogil:
        cdef SmallEntries colours
        colours.read(table, self.colours - 1, meter)
        if table.size() == 0 or (table.rows != 1 and table.columns != 1):
            finding.reject(
                "found ", table.rows, " rows of ", table.columns, " colours, but wanted one row"
            )
            return
        if self.length != ANY and table.size() != self.length:
            finding.reject("found ", table.size(), " positions, but wanted ", self.length)
            return
        find_progressions(
            colours.data(), table.size(), colours.largest(), self.terms, finding.violations, meter
        )
        cdef int64_t start, step
        if finding.needs_reason():
            start, step = finding.violations.culprit[0], finding.violations.culprit[1]
            finding.reject(
                "the ", self.terms, " positions from ", start, " to ",
                start + step * (self.terms - 1), " in steps of ", step, " all have colour ",
                <size_t>colours.data()[start],
            )
        finding.accept(table.size())
