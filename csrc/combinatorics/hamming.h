// Distances and coverings among binary words, each a row of a matrix.
#pragma once

#include "combinatorics/bits.h"
#include "witness/table.h"
#include "witness/violations.h"

namespace tcsexam {

// One word to a row, of `length` bits or, if that is 0, of any. Where the length is given, a single
// column holds each word as an integer, whose bit 0 is the first.
BitMatrix read_words(const Table& table, size_t length, const Meter& meter);

size_t hamming_distance(const BitMatrix& words, size_t one, size_t other);

struct CodeSize {
  size_t num_words;
  size_t least_distance;  // 0 for a single word.
};

// Adds every pair of rows that differ in fewer than `distance` places. With `merge_repeats`, a row
// that repeats an earlier one is left out. The result holds only if nothing was added.
CodeSize find_close_words(const BitMatrix& words, size_t distance, bool merge_repeats,
                          Violations& found, Meter& meter);

// Adds every word that is further than `radius` from all rows, and returns how many rows differ.
size_t find_uncovered_words(const BitMatrix& words, size_t radius, Violations& found, Meter& meter);

}  // namespace tcsexam
