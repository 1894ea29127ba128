# The contract of a family. The build joins this folder's .pxi files and every family's .pyx file
# into the one module `_families`, so that Cython's support code is compiled once.
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint64_t
from libcpp cimport bool as flag
from libcpp.vector cimport vector

from witness cimport *

cdef enum:
    ANY = 0  # For a size that the witness may choose.
    LARGEST_SIZE = 1 << 30


cdef class Family:
    """A kind of object, at the parameters that its constructor takes from a `Parameters`.

    A subclass has a `name`, and the `layout` by which files are read for it.
    """

    fact_names = ()  # For the two facts of a finding, where a task's cells depend on them.
    has_decimal_values = False

    cdef void judge(self, const Table& table, Finding& finding, Meter& meter) noexcept nogil:
        """Accept, reject or defer. This runs on any thread."""

    cdef tuple settle(self, witness, Finding& finding):
        """Finish a deferred finding in big integers: reject it, or return a value and a note."""
        raise NotImplementedError

    cdef object value_of(self, Finding& finding):
        return <int64_t>finding.value

    def note(self, first_fact, second_fact):
        """What an accepting verdict says beside its value."""
        return ""


cdef object to_integer(Int128 number):
    return (<object><int64_t>(number >> 64) << 64) + <object><uint64_t>number


cdef Int128 from_integer(number) except? -1:
    return (<Int128><int64_t>(number >> 64) << 64) + <uint64_t>(number & 0xFFFFFFFFFFFFFFFF)


cdef void afford_settling(
    const Table& table, size_t converted_rows, Finding& finding, Meter& meter
) noexcept nogil:
    """Big integers are slow, so the budget must cover them before they start."""
    cdef double words = table.exact_bits / 64.0
    cdef double steps_for_a_product = 200 + 4 * words * words
    cdef double steps_for_a_conversion = 0 if table.rounded else 1000
    cdef size_t pairs = 0 if finding.violations.full() else finding.doubtful.size()
    meter.afford(
        table.columns * (pairs * steps_for_a_product + converted_rows * steps_for_a_conversion)
    )


cdef list doubtful_pairs(Finding& finding):
    return [
        (finding.doubtful[index].first, finding.doubtful[index].second)
        for index in range(finding.doubtful.size())
    ]


cdef tuple culprit_of(Finding& finding):
    return tuple([finding.violations.culprit[at] for at in range(finding.violations.culprit.size())])


cdef int reject_with(Finding& finding, str reason) except -1:
    cdef bytes encoded = reason.encode()
    finding.reject(<const char*>encoded)
    return 0


cdef str repeats_note(repeats):
    return f"{repeats} repeated row(s) not counted" if repeats else ""
