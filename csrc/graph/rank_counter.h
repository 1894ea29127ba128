// A multiset of numbers below a bound that tells how many of them exceed a given one.
//
// Numbers are read as digits in base 16. For each prefix, a level counts the members that share all
// of it but the last digit, and have a higher digit there. A query sums one count from each level,
// and an insertion adds a mask to 16 neighbouring counts. Unlike in a Fenwick tree, neither takes a
// branch that depends on the number.
#pragma once

#include <cstdint>
#include <vector>

#include "base/big_vector.h"

namespace tcsexam {

// Holds fewer than 2^32 members.
class RankCounter {
 public:
  explicit RankCounter(uint32_t bound) {
    do {
      bound /= kBase;
      levels_.emplace_back((size_t{bound} + 1) * kBase, 0);
    } while (bound > 0);
  }

  void insert(uint32_t number) {
    for (BigVector<uint32_t>& level : levels_) {
      const int digit = number % kBase;
      uint32_t* counts = level.data() + (number - digit);
#pragma GCC unroll 1  // Unrolled first, the loop would not be vectorised.
      for (int other = 0; other < kBase; ++other) counts[other] += other < digit;
      number /= kBase;
    }
  }

  uint32_t count_above(uint32_t number) const {
    uint32_t count = 0;
    for (const BigVector<uint32_t>& level : levels_) {
      count += level[number];
      number /= kBase;
    }
    return count;
  }

 private:
  static constexpr int kBase = 16;

  std::vector<BigVector<uint32_t>> levels_;
};

}  // namespace tcsexam
