// The recurrence of Bellman, Held and Karp, from both ends. The last city is home. Layer k holds,
// for each set of k other cities and each city outside it, the shortest path from home through the
// set to that city. A tour is two such paths to one city, through sets that share out the rest, so
// only the layers up to the middle are needed, and only two at a time. All end cities of a set are
// computed as one vector, in the narrowest integers that hold any tour.
#include "tours/held_karp.h"

#include <bit>
#include <cstring>

#include "base/big_vector.h"
#include "witness/kernels.h"

namespace tcsexam {
namespace {

constexpr uint64_t kMaxLayerBytes = uint64_t{1} << 28;
constexpr size_t kLanes = 32;

size_t binomial(size_t total, size_t chosen) {
  size_t ways = 1;
  for (size_t taken = 0; taken < chosen; ++taken) ways = ways * (total - taken) / (taken + 1);
  return ways;
}

// The next greater set of the same size. The set must not be empty.
uint32_t next_set(uint32_t set) {
  const uint32_t carried = set + (set & -set);
  return carried | (set ^ carried) >> 2 >> std::countr_zero(set);
}

// The place of a set among those of its size, in rising order, from a table for each half.
class Ranks {
 public:
  Ranks(size_t num_bits, size_t size)
      : shift_(num_bits / 2), low_(size_t{1} << shift_), high_(size_t{1} << (num_bits - shift_)) {
    uint32_t sets_of_size[kMaxTourCities] = {};
    for (uint32_t low = 0; low < low_.size(); ++low) low_[low] = sets_of_size[std::popcount(low)]++;
    for (uint32_t high = 0, start = 0; high < high_.size(); ++high) {
      high_[high] = start;
      const size_t taken = std::popcount(high);
      if (taken <= size) start += sets_of_size[size - taken];
    }
  }

  size_t operator()(uint32_t set) const {
    return low_[set & ((uint32_t{1} << shift_) - 1)] + high_[set >> shift_];
  }

 private:
  size_t shift_;
  std::vector<uint32_t> low_;
  std::vector<uint32_t> high_;
};

template <typename Cost>
class Layers {
 public:
  Layers(const Costs& costs, Meter& meter) : others_(costs.cities - 1), meter_(meter) {
    for (size_t from = 0; from < costs.cities; ++from) {
      for (size_t to = 0; to < others_; ++to) costs_[from][to] = costs.at(from, to);
    }
  }

  Int128 shortest_tour() {
    const size_t smaller = (others_ - 1) / 2;
    const size_t larger = others_ - 1 - smaller;
    const size_t room = binomial(others_, larger) * others_ + kLanes;
    meter_.require_room(room * sizeof(Cost), kMaxLayerBytes, "bytes of table");
    BigVector<Cost> previous(room);
    BigVector<Cost> current(room);
    std::copy_n(costs_[others_], others_, current.begin());
    for (size_t size = 1; size <= larger; ++size) {
      previous.swap(current);
      extend(previous.data(), current.data(), size);
    }
    return join(current.data(), larger, smaller == larger ? current.data() : previous.data());
  }

 private:
  // A row is written with all its lanes, and the next row overwrites those past its end.
  void extend(const Cost* previous, Cost* row, size_t size) {
    const Ranks rank(others_, size - 1);
    with_best_kernel(meter_, [&, previous, row, size, others = others_](auto) mutable {
      for (uint32_t set = (uint32_t{1} << size) - 1; set >> others == 0; set = next_set(set)) {
        meter_.spend(size * sizeof(Cost));
        Cost best[kLanes];
        std::fill_n(best, kLanes, kUnreached);
        for (uint32_t left = set; left != 0; left &= left - 1) {
          const size_t last = __builtin_ctz(left);
          const Cost path = previous[rank(set ^ (left & -left)) * others + last];
#pragma GCC unroll 4
          for (size_t lane = 0; lane < kLanes; ++lane) {
            const Cost longer = path + costs_[last][lane];
            best[lane] = longer < best[lane] ? longer : best[lane];
          }
        }
        std::memcpy(row, best, sizeof best);
        row += others;
      }
    });
  }

  Cost join(const Cost* row, size_t size, const Cost* opposite) {
    const Ranks rank(others_, others_ - 1 - size);
    const uint32_t all = (uint32_t{1} << others_) - 1;
    Cost best = kUnreached;
    for (uint32_t set = (uint32_t{1} << size) - 1; set <= all; set = next_set(set)) {
      meter_.spend(size);
      for (uint32_t left = all ^ set; left != 0; left &= left - 1) {
        const size_t meeting = __builtin_ctz(left);
        const Cost back = opposite[rank(all ^ set ^ (left & -left)) * others_ + meeting];
        best = std::min<Cost>(best, row[meeting] + back);
      }
      row += others_;
    }
    return best;
  }

  static constexpr Cost kUnreached = ((Cost{1} << (8 * sizeof(Cost) - 2)) - 1) * 2 + 1;

  size_t others_;
  Meter& meter_;
  alignas(64) Cost costs_[kMaxTourCities][kLanes] = {};
};

}  // namespace

Int128 shortest_tour(const Costs& costs, Meter& meter) {
  const Int128 longest =
      *std::max_element(costs.entries.begin(), costs.entries.end()) * costs.cities;
  if (longest <= INT16_MAX) return Layers<int16_t>(costs, meter).shortest_tour();
  if (longest <= INT32_MAX) return Layers<int32_t>(costs, meter).shortest_tour();
  if (longest <= INT64_MAX) return Layers<int64_t>(costs, meter).shortest_tour();
  return Layers<Int128>(costs, meter).shortest_tour();
}

}  // namespace tcsexam
