#include "geometry/pairs.h"

#include <array>
#include <limits>
#include <utility>

#include "geometry/cells.h"
#include "geometry/doubles.h"

namespace tcsexam {
namespace {

constexpr size_t kVectors = 4;
constexpr size_t kBlock = kDoubleLanes * kVectors;
constexpr uint64_t kMaxDoubtfulPairs = uint64_t{1} << 20;
constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kLargestMargin = 0x1p900;

// A window into this adds 0 to a block's first sums, and infinity to the others.
constexpr auto kBlinds = [] {
  std::array<double, 2 * kBlock> blinds{};
  std::fill(blinds.begin() + kBlock, blinds.end(), kInfinity);
  return blinds;
}();

// The points in blocks of kBlock, each block coordinate by coordinate.
class Blocks {
 public:
  explicit Blocks(const Points& points)
      : points_(points), lanes_((points.count + kBlock - 1) / kBlock * kBlock * points.dimension) {
    std::fill(lanes_.end() - kBlock * points.dimension, lanes_.end(), 0.0);
    for (size_t axis = 0; axis < points.dimension; ++axis) {
      for (size_t index = 0; index < points.count; ++index) {
        const size_t block = index / kBlock * points.dimension + axis;
        lanes_[block * kBlock + index % kBlock] = points.row(index)[axis];
      }
    }
  }

  // Calls visit(first, squared distances) for each block of the points before `later`. The lanes
  // from `later` on hold infinity. kDimension is the points', or 0 for any.
  template <size_t kDimension = 0, typename Visit>
  void compare_with(size_t later, Meter& meter, Visit visit) const {
    const size_t dimension = kDimension != 0 ? kDimension : points_.dimension;
    const double* point = points_.row(later);
    const auto* lanes = &Unaligned<Doubles>::at(lanes_.data());
    const auto measure = [&](Doubles(&sums)[kVectors]) {
      for (Doubles& sum : sums) {
        const Doubles apart = lanes++->lanes - point[0];
        sum = apart * apart;
      }
      for (size_t axis = 1; axis < dimension; ++axis) {
        for (Doubles& sum : sums) {
          const Doubles apart = lanes++->lanes - point[axis];
          sum += apart * apart;
        }
      }
    };
    meter.spend(later * (dimension + 2) / 8);
    Doubles sums[kVectors];
    size_t first = 0;
    for (; first + kBlock <= later; first += kBlock) {
      measure(sums);
      visit(first, sums);
    }
    if (first == later) return;
    measure(sums);
    const auto* blinds = &Unaligned<Doubles>::at(&kBlinds[kBlock - (later - first)]);
    for (Doubles& sum : sums) sum += blinds++->lanes;
    visit(first, sums);
  }

 private:
  const Points& points_;
  BigVector<double> lanes_;
};

template <size_t kDimension>
double squared_distance(const Points& points, Pair pair) {
  const size_t dimension = kDimension != 0 ? kDimension : points.dimension;
  const double* one = &points.coordinates[pair.first * dimension];
  const double* other = &points.coordinates[pair.second * dimension];
  double sum = 0;
#pragma GCC unroll 2
  for (size_t axis = 0; axis < dimension; ++axis) {
    const double apart = one[axis] - other[axis];
    sum += apart * apart;
  }
  return sum;
}

// Some pairs of one point with a block.
struct Hits {
  uint32_t first;
  uint32_t later;
  uint32_t lanes;
};

// Calls visit(pair) for each pair within `limit`, until it returns true. Hits are rare and
// scattered, so they are first listed without a branch.
template <size_t kDimension = 0, typename Visit>
void scan(const Points& points, const Blocks& blocks, double limit, size_t first_row, Meter& meter,
          Visit visit) {
  constexpr size_t kListedHits = 128;
  BigVector<Hits> list(kListedHits + points.count / kBlock + 1);
  with_best_kernel(meter, [&, limit, hits = list.data()](auto tag) {
    size_t count = 0;
    for (uint32_t later = first_row; later < points.count; ++later) {
      blocks.compare_with<kDimension>(
          later, meter, [&](uint32_t first, const Doubles(&sums)[kVectors]) {
            uint32_t lanes = 0;
            for (size_t part = 0; part < kVectors; ++part) {
              lanes |= lanes_below(sums[part], limit, tag) << part * kDoubleLanes;
            }
            hits[count] = {first, later, lanes};
            count += lanes != 0;
          });
      while (count >= kListedHits || (count != 0 && later + 1 == points.count)) {
        meter.spend(4 * count);
        const size_t listed = std::exchange(count, 0);
        for (size_t index = 0; index < listed; ++index) {
          const Hits hit = hits[index];
          if (visit(Pair{hit.first + __builtin_ctz(hit.lanes), hit.later})) return;
          hits[count] = {hit.first, hit.later, hit.lanes & (hit.lanes - 1)};
          count += hits[count].lanes != 0;
        }
      }
    }
  });
}

double least_squared_distance(const Points& points, const Blocks& blocks, Meter& meter) {
  return with_best_kernel(meter, [&](auto) {
    Doubles least = Doubles{} + kInfinity;
    for (size_t later = 1; later < points.count; ++later) {
      blocks.compare_with(later, meter, [&](size_t, const Doubles(&sums)[kVectors]) {
        Doubles nearest = sums[0];
        for (const Doubles& sum : sums) nearest = sum < nearest ? sum : nearest;
        least = nearest < least ? nearest : least;
      });
    }
    return std::min({least[0], least[1], least[2], least[3]});
  });
}

[[gnu::noinline]] void make_room(std::vector<Pair>& pairs, const Meter& meter) {
  constexpr size_t kLeastRoom = 256;
  meter.require_room(pairs.size() + 1, kMaxDoubtfulPairs, "near ties");
  pairs.reserve(std::max(kLeastRoom, 2 * pairs.size()));
}

void note(Pair pair, std::vector<Pair>& pairs, const Meter& meter) {
  if (pairs.size() == pairs.capacity()) make_room(pairs, meter);
  pairs.push_back(pair);
}

// For points so far out that their squared distances might overflow.
void note_all_pairs(size_t count, std::vector<Pair>& pairs, const Meter& meter) {
  for (uint32_t later = 1; later < count; ++later) {
    for (uint32_t earlier = 0; earlier < later; ++earlier) note({earlier, later}, pairs, meter);
  }
}

template <size_t kDimension>
void sort_close_pairs(const Points& points, double limit, double margin, size_t first_row,
                      Violations& found, std::vector<Pair>& doubtful, Meter& meter) {
  const double clear = limit - margin;
  scan<kDimension>(points, Blocks(points), limit + margin, first_row, meter, [&, clear](Pair pair) {
    if (squared_distance<kDimension>(points, pair) < clear)
      return found.add(pair.first, pair.second);
    note(pair, doubtful, meter);
    return false;
  });
}

bool suits_cells(const Points& points) {
  return points.dimension == 2 && points.count >= Cells::kLeastPoints;
}

}  // namespace

double rounding_margin(size_t dimension, double squared_length) {
  return 32 * 0x1p-53 * static_cast<double>(dimension + 8) * squared_length;
}

void find_close_pairs(const Points& points, double limit, double margin, size_t first_row,
                      Violations& found, std::vector<Pair>& doubtful, Meter& meter) {
  if (found.full()) return;
  if (!(margin < kLargestMargin)) return note_all_pairs(points.count, doubtful, meter);
  if (suits_cells(points) && first_row == 0) {
    return Cells(points, limit + margin).scan(meter, [&](Pair pair, double squared) {
      if (squared < limit - margin) return found.add(pair.first, pair.second);
      if (squared <= limit + margin) note(pair, doubtful, meter);
      return false;
    });
  }
  const auto sort = points.dimension == 2 ? sort_close_pairs<2> : sort_close_pairs<0>;
  sort(points, limit, margin, first_row, found, doubtful, meter);
}

void add_closest_pairs(const Points& points, double margin, std::vector<Pair>& pairs,
                       Meter& meter) {
  if (!(margin < kLargestMargin)) return note_all_pairs(points.count, pairs, meter);
  if (suits_cells(points)) {
    double least = Cells::squared_distance_reached(points);
    const Cells cells(points, least + 2 * margin);
    const size_t num_earlier = pairs.size();
    cells.scan(meter, [&](Pair pair, double squared) {
      if (squared > least + 2 * margin) return false;
      if (squared + 2 * margin < least) pairs.resize(num_earlier);
      least = std::min(least, squared);
      note(pair, pairs, meter);
      return false;
    });
    return;
  }
  const Blocks blocks(points);
  const double limit = least_squared_distance(points, blocks, meter) + 2 * margin;
  scan(points, blocks, limit, 0, meter, [&](Pair pair) {
    note(pair, pairs, meter);
    return false;
  });
}

}  // namespace tcsexam
