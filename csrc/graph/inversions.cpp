// Numbers are read as digits in base 8. For each prefix, a level counts the earlier numbers that
// share all of it but the last digit, and have a higher digit there. A number sums one count from
// each level, and adds a mask to 8 neighbouring counts. Unlike in a Fenwick tree, neither takes a
// branch that depends on the number.
#include "graph/inversions.h"

#include <algorithm>
#include <array>
#include <vector>

#include "base/cpu.h"

namespace tcsexam {
namespace {

constexpr uint32_t kBase = 8;
constexpr size_t kNumbersPerPoll = 1 << 18;

struct alignas(kBase * sizeof(uint32_t)) Counts {
  uint32_t by_digit[kBase];
};
using CountVector = uint32_t __attribute__((vector_size(sizeof(Counts)), may_alias));

constexpr auto kLowerDigits = [] {
  std::array<Counts, kBase> masks{};
  for (uint32_t digit = 0; digit < kBase; ++digit) std::fill_n(masks[digit].by_digit, digit, 1);
  return masks;
}();

[[gnu::always_inline]] inline uint64_t enter(std::span<const uint32_t> numbers,
                                             std::span<Counts* const> levels) {
  uint64_t total = 0;
  for (uint32_t number : numbers) {
#pragma GCC unroll 4
    for (Counts* const level : levels) {
      const uint32_t digit = number % kBase;
      number /= kBase;
      total += level[number].by_digit[digit];
      reinterpret_cast<CountVector&>(level[number]) +=
          reinterpret_cast<const CountVector&>(kLowerDigits[digit]);
    }
  }
  return total;
}

uint64_t enter_portable(std::span<const uint32_t> numbers, std::span<Counts* const> levels) {
  return enter(numbers, levels);
}

#if TCSEXAM_HAS_AVX2
TCSEXAM_AVX2 uint64_t enter_avx2(std::span<const uint32_t> numbers,
                                 std::span<Counts* const> levels) {
  return enter(numbers, levels);
}
#endif

}  // namespace

uint64_t count_inversions(std::span<const uint32_t> numbers, uint32_t bound,
                          const Control& control) {
  std::vector<std::vector<Counts>> counts;
  std::vector<Counts*> levels;
  do {
    bound /= kBase;
    levels.push_back(counts.emplace_back(size_t{bound} + 1).data());
  } while (bound > 0);

  auto* kernel = enter_portable;
#if TCSEXAM_HAS_AVX2
  if (use_avx2()) kernel = enter_avx2;
#endif
  uint64_t total = 0;
  for (size_t first = 0; first < numbers.size(); first += kNumbersPerPoll) {
    control.poll();
    const size_t count = std::min(kNumbersPerPoll, numbers.size() - first);
    total += kernel(numbers.subspan(first, count), levels);
  }
  return total;
}

}  // namespace tcsexam
