# Binary words such that every word is within a given radius of one. The value is their number.
from combinatorics cimport BitMatrix, find_uncovered_words, read_words, spell_bits


cdef class CoveringCode(Family):
    name = "covering-code"
    layout = "words"

    cdef size_t length, radius

    def __init__(self, params):
        self.length = params.whole("length", 1, LARGEST_SIZE, ANY)
        self.radius = params.whole("radius", 0, LARGEST_SIZE)

    cdef void judge(self, const Table& table, Finding& finding, Meter& meter) noexcept nogil:
        cdef BitMatrix words = read_words(table, self.length, meter)
        cdef size_t num_words = find_uncovered_words(words, self.radius, finding.violations, meter)
        if finding.needs_reason():
            finding.reject(
                "no word is within distance ", self.radius, " of ",
                spell_bits(finding.violations.culprit[0], words.columns),
            )
        finding.accept(num_words, words.rows - num_words)

    def note(self, repeats, _):
        return repeats_note(repeats)
