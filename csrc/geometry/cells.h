// Many points in the plane, dealt into square cells so that only neighbouring cells are compared.
#pragma once

#include "geometry/pairs.h"

namespace tcsexam {

class Cells {
 public:
  static constexpr size_t kLeastPoints = 2048;  // Fewer are compared faster all with all.

  // Any two points whose computed squared distance is at most `limit` lie in neighbouring cells.
  Cells(const Points& points, double limit);

  // Some two of the points are no further apart than the root of this.
  static double squared_distance_reached(const Points& points);

  // Calls visit(pair, squared distance) for the pairs of neighbouring cells, until it returns true.
  template <typename Visit>
  void scan(Meter& meter, Visit visit) const {
    for (size_t cell = 0; cell + side_ + 2 < starts_.size(); ++cell) {
      const uint32_t beside = starts_[cell + 2];
      const uint32_t below[] = {starts_[cell + side_ - 1], starts_[cell + side_ + 2]};
      for (uint32_t one = starts_[cell]; one < starts_[cell + 1]; ++one) {
        meter.spend(2 * (beside - one + below[1] - below[0]));
        if (compare(one, one + 1, beside, visit) || compare(one, below[0], below[1], visit)) return;
      }
    }
  }

 private:
  struct Member {
    double x;
    double y;
    uint32_t index;
  };

  template <typename Visit>
  bool compare(uint32_t one, uint32_t first, uint32_t end, Visit& visit) const {
    const Member mine = members_[one];
    for (uint32_t other = first; other < end; ++other) {
      const Member& theirs = members_[other];
      const double dx = mine.x - theirs.x, dy = mine.y - theirs.y;
      const auto [low, high] = std::minmax(mine.index, theirs.index);
      if (visit(Pair{low, high}, dx * dx + dy * dy)) return true;
    }
    return false;
  }

  size_t side_;  // With a rim of empty cells.
  BigVector<uint32_t> starts_;
  BigVector<Member> members_;
};

}  // namespace tcsexam
