// Finds close pairs of points in doubles. Nothing here is exact: callers widen each limit by a
// bound on the rounding error, and settle the pairs within that margin in exact arithmetic.
#pragma once

#include <vector>

#include "base/big_vector.h"
#include "witness/meter.h"
#include "witness/violations.h"

namespace tcsexam {

// Coordinates, row by row.
struct Points {
  size_t count = 0;
  size_t dimension = 0;
  BigVector<double> coordinates;

  const double* row(size_t index) const { return &coordinates[index * dimension]; }
  double* row(size_t index) { return &coordinates[index * dimension]; }
};

// A bound on the error of a computed squared distance or squared length, for points of at most this
// squared length whose coordinates each have a relative error of up to (dimension + 8) 2^-53. The
// errors of the inputs move it by under 8 such units of the squared length, and the arithmetic by
// under 4. The bound is 32, and covers underflow too unless the squared length is below 2^-900.
double rounding_margin(size_t dimension, double squared_length);

// Adds to `found` the pairs whose squared distance is below `limit - margin`, and to `doubtful` the
// others below `limit + margin`. Pairs within the first `first_row` rows are left out.
void find_close_pairs(const Points& points, double limit, double margin, size_t first_row,
                      Violations& found, std::vector<Pair>& doubtful, Meter& meter);

// Adds every pair whose squared distance is within twice the margin of the least, and perhaps a few
// more.
void add_closest_pairs(const Points& points, double margin, std::vector<Pair>& pairs, Meter& meter);

}  // namespace tcsexam
