// Counts the pairs of a sequence that are out of order.
#pragma once

#include <cstdint>
#include <span>

#include "base/control.h"

namespace tcsexam {

// The pairs in which the earlier number is greater. There are fewer than 2^32 numbers, all below
// `bound`. Takes O(log bound) time for each.
uint64_t count_inversions(std::span<const uint32_t> numbers, uint32_t bound,
                          const Control& control);

}  // namespace tcsexam
