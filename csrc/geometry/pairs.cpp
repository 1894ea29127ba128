#include "geometry/pairs.h"

#include <bit>
#include <cstring>
#include <limits>

#if TCSEXAM_HAS_AVX2
#include <immintrin.h>
#endif

namespace tcsexam {
namespace {

constexpr size_t kLanes = 4;
constexpr size_t kVectors = 4;
constexpr size_t kBlock = kLanes * kVectors;
constexpr uint64_t kMaxDoubtfulPairs = uint64_t{1} << 20;

using Doubles = double __attribute__((vector_size(kLanes * sizeof(double))));

unsigned lanes_up_to(const Doubles& values, double limit, PortableTag) {
  unsigned mask = 0;
  for (size_t lane = 0; lane < kLanes; ++lane) mask |= unsigned{values[lane] <= limit} << lane;
  return mask;
}

#if TCSEXAM_HAS_AVX2
TCSEXAM_AVX2 inline unsigned lanes_up_to(const Doubles& values, double limit, Avx2Tag) {
  return _mm256_movemask_pd(_mm256_cmp_pd(values, _mm256_set1_pd(limit), _CMP_LE_OQ));
}
#endif

// Blocks of kBlock points, each block coordinate by coordinate.
BigVector<double> in_blocks(const Points& points) {
  BigVector<double> blocks((points.count + kBlock - 1) / kBlock * kBlock * points.dimension, 0.0);
  for (size_t index = 0; index < points.count; ++index) {
    double* lane = &blocks[index / kBlock * kBlock * points.dimension + index % kBlock];
    for (size_t axis = 0; axis < points.dimension; ++axis) {
      lane[axis * kBlock] = points.row(index)[axis];
    }
  }
  return blocks;
}

void squared_distances(const double* point, const double* block, size_t dimension,
                       Doubles (&sums)[kVectors]) {
  for (size_t axis = 0; axis < dimension; ++axis) {
    for (size_t part = 0; part < kVectors; ++part) {
      Doubles others;
      std::memcpy(&others, block + axis * kBlock + part * kLanes, sizeof others);
      others -= point[axis];
      sums[part] += others * others;
    }
  }
}

struct Hit {
  Pair pair;
  double squared_distance;
};

// Calls visit(hit) for each pair within `limit`, until it returns true. It may lower the limit.
template <typename Visit>
void scan(const Points& points, const double& limit, size_t first_row, Meter& meter, Visit visit) {
  const BigVector<double> blocks = in_blocks(points);
  const size_t dimension = points.dimension;
  with_best_kernel(meter, [&](auto tag) {
    for (uint32_t later = first_row; later < points.count; ++later) {
      meter.spend(later * (dimension + 2) / 8);
      for (uint32_t first = 0; first < later; first += kBlock) {
        Doubles sums[kVectors] = {};
        squared_distances(points.row(later), &blocks[first * dimension], dimension, sums);
        unsigned mask = 0;
        for (size_t part = 0; part < kVectors; ++part) {
          mask |= lanes_up_to(sums[part], limit, tag) << part * kLanes;
        }
        mask &= (1u << std::min<size_t>(kBlock, later - first)) - 1;
        if (mask == 0) continue;
        double distances[kBlock];
        for (size_t part = 0; part < kVectors; ++part) {
          std::memcpy(&distances[part * kLanes], &sums[part], sizeof(Doubles));
        }
        for (; mask != 0; mask &= mask - 1) {
          const uint32_t lane = std::countr_zero(mask);
          if (visit(Hit{{first + lane, later}, distances[lane]})) return;
        }
      }
    }
  });
}

template <typename Entry>
[[gnu::noinline]] void make_room(std::vector<Entry>& entries, const Meter& meter) {
  constexpr size_t kLeastRoom = 256;
  meter.require_room(entries.size() + 1, kMaxDoubtfulPairs, "near ties");
  entries.reserve(std::max(kLeastRoom, 2 * entries.size()));
}

}  // namespace

double rounding_margin(size_t dimension, double squared_length) {
  return 32 * 0x1p-53 * static_cast<double>(dimension + 8) * squared_length;
}

void find_close_pairs(const Points& points, double limit, double margin, size_t first_row,
                      Violations& found, std::vector<Pair>& doubtful, Meter& meter) {
  if (found.full()) return;
  scan(points, limit + margin, first_row, meter, [&](const Hit& hit) {
    if (hit.squared_distance < limit - margin) {
      meter.spend(4);
      return found.add(hit.pair.first, hit.pair.second);
    }
    if (doubtful.size() == doubtful.capacity()) make_room(doubtful, meter);
    doubtful.push_back(hit.pair);
    return false;
  });
}

void add_closest_pairs(const Points& points, double margin, std::vector<Pair>& pairs,
                       Meter& meter) {
  std::vector<Hit> hits;
  double limit = std::numeric_limits<double>::infinity();
  scan(points, limit, 0, meter, [&](const Hit& hit) {
    limit = std::min(limit, hit.squared_distance + 2 * margin);
    if (hits.size() == hits.capacity()) make_room(hits, meter);
    hits.push_back(hit);
    return false;
  });
  size_t count = pairs.size();
  pairs.resize(count + hits.size());
  for (const Hit& hit : hits) {
    pairs[count] = hit.pair;
    count += hit.squared_distance <= limit;
  }
  pairs.resize(count);
}

}  // namespace tcsexam
