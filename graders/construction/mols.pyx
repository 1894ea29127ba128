# Mutually orthogonal Latin squares, one below another in the table. The value is their number.
from combinatorics cimport find_repeated_cells

cdef enum:
    LARGEST_LATIN_ORDER = 256


cdef class Mols(Family):
    name = "mols"
    layout = "squares"
    fact_names = ("order",)

    cdef size_t order, num_squares

    def __init__(self, params):
        self.order = params.whole("order", 2, LARGEST_LATIN_ORDER, ANY)
        self.num_squares = params.whole("squares", 1, LARGEST_SIZE, ANY)

    cdef void judge(self, const Table& table, Finding& finding, Meter& meter) noexcept nogil:
        cdef size_t order = table.columns
        if order < 2 or table.rows == 0 or table.rows % order != 0:
            finding.reject(
                "found ", table.rows, " rows of ", order,
                " entries, but wanted whole squares of order 2 or more",
            )
        elif self.order != ANY and order != self.order:
            finding.reject("found squares of order ", order, ", but wanted ", self.order)
        elif self.num_squares != ANY and table.rows // order != self.num_squares:
            finding.reject("found ", table.rows // order, " squares, but wanted ", self.num_squares)
        elif order > LARGEST_LATIN_ORDER:
            finding.give_up("the order is above the limit of ", <int>LARGEST_LATIN_ORDER)
        else:
            self.judge_squares(table, finding, meter)

    cdef void judge_squares(self, const Table& table, Finding& finding, Meter& meter) noexcept nogil:
        cdef size_t order = table.columns
        cdef SmallEntries entries
        entries.read(table, order - 1, meter)
        find_repeated_cells(entries.data(), table.rows // order, order, finding.violations, meter)
        finding.accept(table.rows // order, order)
        if not finding.needs_reason():
            return
        cdef const int64_t* at = finding.violations.culprit.data()
        if at[0] == at[1]:
            finding.reject(
                "square ", at[0], " is not Latin: cells (", at[2], ", ", at[3], ") and (", at[4],
                ", ", at[5], ") hold the same symbol",
            )
        else:
            finding.reject(
                "squares ", at[0], " and ", at[1], " are not orthogonal: cells (", at[2], ", ",
                at[3], ") and (", at[4], ", ", at[5], ") hold the same pair",
            )

    def note(self, order, _):
        return f"order {order}"
