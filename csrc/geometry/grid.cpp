// The points are sorted into square cells, row by row, that are wider than any distance which
// matters. A point then has to meet only two runs of later ones: the rest of its cell with the next
// cell, and the three cells above. Runs are measured in whole vectors of doubles, since a pair too
// many does no harm. The coordinates are exact, so a squared distance is off by under five
// roundings of its own size, and only a pair that may be the closest so far needs integers.
#include "geometry/grid.h"

#include <bit>
#include <cmath>
#include <numeric>

#include "geometry/doubles.h"

namespace tcsexam {
namespace {

constexpr int64_t kOne = int64_t{1} << kGridBits;
constexpr double kLeastCoordinate = 0x1p-10;
constexpr size_t kGroup = 2 * kDoubleLanes;

int64_t in_units(double coordinate) {
  return static_cast<int64_t>(coordinate * kOne);
}

Int128 squared_length(int64_t across, int64_t up) {
  return Int128{across} * across + Int128{up} * up;
}

// Above the computed squared distance of every pair that is truly closer than this.
double bound_above(Int128 squared_units) {
  return static_cast<double>(squared_units) / kOne / kOne * (1 + 0x1p-50);
}

struct Cells {
  // Two points whose cells do not touch have a squared distance above `reach`.
  Cells(const Points& points, double reach)
      : xs(points.count + kGroup), ys(xs.size()), cells(2 * points.count) {
    const size_t count = points.count;
    const double* const coordinates = points.coordinates.data();
    // No more than about two cells to a point, each a little wider than rounding could make up for.
    const double factor = (1 - 0x1p-30) / std::sqrt(std::max(reach, 0.5 / count));
    // Each row ends with an empty cell, and an empty row follows the last.
    const int32_t width = stride = static_cast<int32_t>(factor) + 2;
    starts.resize(size_t{stride} * stride + 2);
    uint32_t* const unsorted = &cells[count];
    for (size_t index = 0; index < count; ++index) {
      unsorted[index] = static_cast<int32_t>(coordinates[2 * index] * factor) +
                        static_cast<int32_t>(coordinates[2 * index + 1] * factor) * width;
    }
    for (size_t index = 0; index < count; ++index) ++starts[unsorted[index]];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (size_t index = 0; index < count; ++index) {
      const uint32_t place = --starts[unsorted[index]];
      xs[place] = coordinates[2 * index];
      ys[place] = coordinates[2 * index + 1];
      cells[place] = unsorted[index];
    }
    std::fill_n(&xs[count], kGroup, INFINITY);
    std::fill_n(&ys[count], kGroup, INFINITY);
  }

  // Lowers `least` to the distance from `point` to any of `lanes`, whose bit 0 stands for `first`.
  [[gnu::noinline]] void measure_exactly(size_t point, size_t first, unsigned lanes,
                                         Int128& least) const {
    for (; lanes != 0; lanes &= lanes - 1) {
      const size_t other = first + std::countr_zero(lanes);
      least = std::min(least, squared_length(in_units(xs[point]) - in_units(xs[other]),
                                             in_units(ys[point]) - in_units(ys[other])));
    }
  }

  BigVector<double> xs;
  BigVector<double> ys;
  BigVector<uint32_t> cells;     // Of each sorted point, and then of each as it was given.
  std::vector<uint32_t> starts;  // Each cell's first point.
  uint32_t stride;
};

}  // namespace

bool GridPoints::read(const Points& points, const Meter& meter) {
  points_ = &points;
  return with_best_kernel(meter, [&](auto) {
    // Positive doubles are ordered as their bits are, and the others have negative bits.
    int64_t lowest = INT64_MAX;
    int64_t highest = 0;
    for (const double coordinate : points.coordinates) {
      lowest = std::min(lowest, std::bit_cast<int64_t>(coordinate));
      highest = std::max(highest, std::bit_cast<int64_t>(coordinate));
    }
    const double least = std::bit_cast<double>(lowest);
    const double most = std::bit_cast<double>(highest);
    if (least < kLeastCoordinate || most > 1) return false;
    edge_gap_ = std::min(in_units(least), kOne - in_units(most));
    return true;
  });
}

Int128 GridPoints::least_squared_distance(Int128 most, Int128 enough, Meter& meter) const {
  return with_best_kernel(meter, [&, count = points_->count](auto tag) {
    Int128 least = most;
    double bound = bound_above(least);
    const Cells cells(*points_, bound);
    const double* const xs = cells.xs.data();
    const double* const ys = cells.ys.data();
    const auto meet = [&](size_t point, size_t first, size_t end, size_t at_once) {
      meter.spend(end - first);
      do {
        unsigned near = 0;
        for (size_t lane = 0; lane < at_once; lane += kDoubleLanes) {
          const Doubles across = Unaligned<Doubles>::at(xs + first + lane).lanes - xs[point];
          const Doubles up = Unaligned<Doubles>::at(ys + first + lane).lanes - ys[point];
          near |= lanes_below(across * across + up * up, bound, tag) << lane;
        }
        if (near != 0) [[unlikely]] {
          cells.measure_exactly(point, first, near, least);
          bound = bound_above(least);
          if (least < enough) return false;
        }
      } while ((first += at_once) < end);
      return true;
    };
    for (size_t point = 0; point < count; ++point) {
      const uint32_t* const here = &cells.starts[cells.cells[point]];
      const uint32_t* const above = here + cells.stride;
      if (!meet(point, point + 1, here[2], kDoubleLanes) ||
          !meet(point, above[-1], above[2], kGroup))
        break;
    }
    return least;
  });
}

void GridPoints::add_close(const std::vector<Pair>& pairs, Int128 least, Violations& found) const {
  for (const Pair pair : pairs) {
    const double* one = points_->row(pair.first);
    const double* other = points_->row(pair.second);
    const Int128 apart = squared_length(in_units(one[0]) - in_units(other[0]),
                                        in_units(one[1]) - in_units(other[1]));
    if (apart < least) found.add(pair.first, pair.second);
  }
}

void GridPoints::add_near_edge(int64_t least, Violations& found) const {
  for (size_t index = 0; index < points_->count && edge_gap_ < least; ++index) {
    const int64_t x = in_units(points_->row(index)[0]);
    const int64_t y = in_units(points_->row(index)[1]);
    if (std::min({x, y, kOne - x, kOne - y}) < least) found.add(index);
  }
}

}  // namespace tcsexam
