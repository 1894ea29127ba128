#include "ceilings/ceilings.h"

#include <algorithm>
#include <numeric>

#include "base/cpu.h"
#include "base/plain_lines.h"
#include "base/scanner.h"

namespace tcsexam {
namespace {

constexpr size_t kSlots = 32;
constexpr size_t kSlotWords = 64;

// Counts that fit a byte are vectorised at full width.
[[gnu::always_inline]] inline uint64_t count_line_ends(std::string_view bytes) {
  constexpr size_t kBlockBytes = 192;
  uint64_t total = 0;
  for (; bytes.size() >= kBlockBytes; bytes.remove_prefix(kBlockBytes)) {
    uint8_t count = 0;
    for (size_t at = 0; at < kBlockBytes; ++at) count += bytes[at] == '\n';
    total += count;
  }
  return total + std::ranges::count(bytes, '\n');
}

[[gnu::always_inline]] inline void run_gates(uint64_t rounds) {
  alignas(64) uint64_t slots[kSlots][kSlotWords] = {};
  for (uint64_t gate = 0; gate < rounds * kSlots; ++gate) {
    // The compiler must forget what the slots hold.
    asm volatile("" : : "r"(slots) : "memory");
    uint64_t* target = slots[gate % kSlots];
    const uint64_t* first = slots[(gate + kSlots / 4) % kSlots];
    const uint64_t* second = slots[(gate + kSlots / 2) % kSlots];
#pragma GCC ivdep
    for (size_t word = 0; word < kSlotWords; ++word) target[word] = first[word] & second[word];
  }
}

#if TCSEXAM_HAS_AVX2
TCSEXAM_AVX2 uint64_t count_line_ends_avx2(std::string_view bytes) {
  return count_line_ends(bytes);
}

TCSEXAM_AVX2 void run_gates_avx2(uint64_t rounds) {
  run_gates(rounds);
}
#endif

}  // namespace

uint64_t count_lines(const Text& text) {
#if TCSEXAM_HAS_AVX2
  if (use_avx2()) return count_line_ends_avx2(text.bytes());
#endif
  return count_line_ends(text.bytes());
}

int64_t sum_integers(const Text& text) {
  Scanner in(text, Layout::kLines);
  PlainLines plain(in);
  int64_t sum = 0;
  const auto take = [&](const NumberLines& lines) {
    sum = std::accumulate(lines.numbers.begin(), lines.numbers.end(), sum);
    return true;
  };
  while (in.next_line()) {
    if (plain.offer(take)) continue;
    while (in.has_token()) sum += in.integer("an integer", INT32_MIN, INT32_MAX);
    in.end_line();
  }
  return sum;
}

uint64_t evaluate_gates(uint64_t rounds) {
  void (*run)(uint64_t) = [](uint64_t count) { run_gates(count); };
#if TCSEXAM_HAS_AVX2
  if (use_avx2()) run = run_gates_avx2;
#endif
  run(rounds);
  return rounds * kSlots * kSlotWords * 64;
}

}  // namespace tcsexam
