// Long runs of integers whose count is known, such as matrices: read in bulk and stored narrowly.
#pragma once

#include <cstdint>
#include <span>
#include <variant>

#include "base/big_vector.h"
#include "base/scanner.h"

namespace tcsexam {

// Fills `values` as repeated calls of in.integer() would, but faster. Only for Layout::kFree.
void read_integers(Scanner& in, std::span<int64_t> values, const char* what, int64_t least,
                   int64_t most);

// Keeps its numbers in the narrowest type that holds them all, so that a file of one-digit numbers
// does not grow fourfold in memory.
class IntegerArray {
 public:
  using Storage =
      std::variant<BigVector<int8_t>, BigVector<int16_t>, BigVector<int32_t>, BigVector<int64_t>>;

  void reserve(size_t count);
  // Appends `count` numbers. The count alone allocates no more than the file could fill.
  void read(Scanner& in, uint64_t count, const char* what, int64_t least, int64_t most);

  void append(std::span<const int64_t> values);

  int64_t operator[](size_t position) const {
    return std::visit([=](const auto& values) -> int64_t { return values[position]; }, storage_);
  }
  // For std::visit around a hot loop.
  const Storage& storage() const { return storage_; }

 private:
  template <typename Wider>
  void widen();

  Storage storage_;
};

}  // namespace tcsexam
