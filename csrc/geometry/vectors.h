// Lengths and directions of vectors, and exact squared distances in 128 bits.
#pragma once

#include <vector>

#include "geometry/pairs.h"
#include "witness/table.h"

namespace tcsexam {

// The nearest doubles of a table with `count` rows and `dimension` columns; 0 stands for any
// number.
Points read_points(const Table& table, size_t count, size_t dimension);

// Adds each row whose entries are all zero.
void find_zero_rows(const Points& points, Violations& found);

// Scales all points by the power of two that brings the largest coordinate near 1, and returns the
// largest squared length.
double scale_to_unit_cube(Points& points);

// Scales each point, none of which may be zero, to length 1.
Points directions_of(const Points& points);

// Keeps of `pairs` those that can still have the least angle when it is computed in long doubles.
// The points must be exact.
void keep_least_angles(const Points& points, std::vector<Pair>& pairs);

// The rows of a table times one factor, as integers whose squared distances fit 128 bits.
class ExactPoints {
 public:
  // False if the entries do not fit.
  bool read(const Table& table);

  Int128 squared_distance(Pair pair) const;
  Int128 largest_squared_length() const;

 private:
  size_t dimension_ = 0;
  std::vector<int64_t> coordinates_;
};

}  // namespace tcsexam
