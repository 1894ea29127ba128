// What a kernel found wrong: how much, up to a cap, and the first case in full.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace tcsexam {

struct Violations {
  uint64_t cap = 1;
  uint64_t count = 0;
  std::vector<int64_t> culprit;

  bool full() const { return count >= cap; }

  // Each of these returns full(), which tells the kernel to stop.
  bool add_unnamed(uint64_t number) {
    count += std::min(number, cap - count);
    return full();
  }
  [[gnu::noinline]] bool add_range(const int64_t* parts, size_t num_parts) {
    if (count == 0) culprit.assign(parts, parts + num_parts);
    return add_unnamed(1);
  }
  template <typename... Parts>
  bool add(Parts... parts) {
    const int64_t numbers[] = {static_cast<int64_t>(parts)...};
    return add_range(numbers, sizeof...(parts));
  }
};

// Two rows of a table, the lower first.
struct Pair {
  uint32_t first;
  uint32_t second;

  auto operator<=>(const Pair&) const = default;
};

}  // namespace tcsexam
