// Lines in the affine space over GF(3).
#pragma once

#include "witness/meter.h"
#include "witness/violations.h"

namespace tcsexam {

constexpr size_t kMaxTernaryDimension = 32;

// Adds every three different points that sum to zero, as rising row numbers, and returns how many
// rows differ. `digits` lie row by row, and each is 0, 1 or 2.
size_t find_lines(const uint8_t* digits, size_t rows, size_t dimension, Violations& found,
                  Meter& meter);

}  // namespace tcsexam
