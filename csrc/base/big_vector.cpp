#include "base/big_vector.h"

#include <sys/mman.h>

#include <cstdint>

namespace tcsexam {

void* allocate_big(size_t num_bytes) {
  constexpr uintptr_t kHugePage = 2 << 20;
  void* memory = std::malloc(num_bytes);
  if (memory == nullptr) throw std::bad_alloc();
  if (num_bytes >= 2 * kHugePage) {
    const auto start = reinterpret_cast<uintptr_t>(memory);
    const uintptr_t first = (start + kHugePage - 1) / kHugePage * kHugePage;
    const uintptr_t last = (start + num_bytes) / kHugePage * kHugePage;
    madvise(reinterpret_cast<void*>(first), last - first, MADV_HUGEPAGE);  // Only a hint.
  }
  return memory;
}

}  // namespace tcsexam
