// Shows quickly that a dense set of points over GF(3) holds no line.
#pragma once

#include <cstdint>
#include <optional>

#include "witness/meter.h"

namespace tcsexam {

// The number of distinct points. Empty if three lie on a line, and also if the points are too
// sparse for this method to pay.
std::optional<size_t> size_of_dense_cap(const uint8_t* digits, size_t rows, size_t dimension,
                                        Meter& meter);

}  // namespace tcsexam
