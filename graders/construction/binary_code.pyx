# Binary words, any two of which differ in a given number of places. The value is their number.
from combinatorics cimport BitMatrix, CodeSize, find_close_words, hamming_distance, read_words


cdef class BinaryCode(Family):
    name = "binary-code"
    layout = "words"

    cdef size_t length, distance
    cdef flag merge_repeats

    def __init__(self, params):
        self.length = params.whole("length", 1, LARGEST_SIZE, ANY)
        self.distance = params.whole("distance", 1, LARGEST_SIZE)
        self.merge_repeats = params.choice("repeats", ("invalid", "merge")) == "merge"

    cdef void judge(self, const Table& table, Finding& finding, Meter& meter) noexcept nogil:
        cdef BitMatrix words = read_words(table, self.length, meter)
        cdef CodeSize size = find_close_words(
            words, self.distance, self.merge_repeats, finding.violations, meter
        )
        if finding.needs_reason():
            finding.reject(
                "words ", finding.violations.culprit, " differ in ",
                hamming_distance(words, finding.violations.culprit[0], finding.violations.culprit[1]),
                " places, but wanted at least ", self.distance,
            )
        finding.accept(size.num_words, size.least_distance, words.rows - size.num_words)

    def note(self, least_distance, repeats):
        notes = [f"least distance {least_distance}" if least_distance else "", repeats_note(repeats)]
        return ", ".join(filter(None, notes))
