// Points in the square from 2^-10 to 1, where every double is a multiple of 2^-62. Lengths are
// exact integers in that unit, and squared distances fit 128 bits.
#pragma once

#include <vector>

#include "base/error.h"
#include "geometry/pairs.h"

namespace tcsexam {

constexpr int kGridBits = 62;

class GridPoints {
 public:
  // False if a point lies outside that square. The points must be exact, have two coordinates, and
  // outlive this.
  bool read(const Points& points, const Meter& meter);

  // The least distance from a point to an edge of the unit square.
  int64_t edge_gap() const { return edge_gap_; }
  // The least squared distance between two points, or `most` if that is less, which is at most
  // 2^124. The search may end at any one below `enough`, and then returns that.
  Int128 least_squared_distance(Int128 most, Int128 enough, Meter& meter) const;

  // Adds those of the pairs whose squared distance is below `least`.
  void add_close(const std::vector<Pair>& pairs, Int128 least, Violations& found) const;
  // Adds each point whose distance to an edge is below `least`.
  void add_near_edge(int64_t least, Violations& found) const;

 private:
  const Points* points_ = nullptr;
  int64_t edge_gap_ = 0;
};

}  // namespace tcsexam
