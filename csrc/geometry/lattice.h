// An exact screen for short integer vectors, which most good configurations consist of.
#pragma once

#include "geometry/pairs.h"

namespace tcsexam {

// Returns a number of leading rows, no two of which have a squared distance below the largest
// squared length of all the rows. It is 0 where the points are not small integers, or the processor
// lacks the instructions. The points must be exact.
size_t rows_kept_apart(const Points& points, Meter& meter);

}  // namespace tcsexam
