// A vector for arrays of many megabytes, where page faults and zeroing cost as much as the work.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <new>
#include <utility>
#include <vector>

namespace tcsexam {

// Like malloc, but asks for huge pages where they pay, and throws std::bad_alloc.
void* allocate_big(size_t num_bytes);

template <typename T>
struct BigAllocator {
  static_assert(alignof(T) <= alignof(std::max_align_t));
  using value_type = T;

  BigAllocator() = default;
  template <typename Other>
  BigAllocator(const BigAllocator<Other>&) {}

  T* allocate(size_t count) { return static_cast<T*>(allocate_big(count * sizeof(T))); }
  void deallocate(T* memory, size_t) { std::free(memory); }
  template <typename Element>
  void construct(Element* place) {
    ::new (static_cast<void*>(place)) Element;
  }
  bool operator==(const BigAllocator&) const = default;
};

// Unlike std::vector, it leaves new numbers uninitialised unless a value is given for them.
template <typename T>
using BigVector = std::vector<T, BigAllocator<T>>;

}  // namespace tcsexam
