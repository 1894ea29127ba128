// The EDGE_WEIGHT_SECTION of a TSPLIB file, kept as it is listed: a triangle is never mirrored.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/integer_array.h"
#include "base/scanner.h"

namespace tcsexam::tsplib {

class Matrix {
 public:
  Matrix(Scanner& in, std::string_view format, uint32_t num_nodes);

  uint64_t size() const { return size_; }
  // A diagonal that is not listed is 0.
  int64_t at(uint32_t from, uint32_t to) const;

 private:
  enum class Shape { kFull, kUpperRows, kLowerRows };

  uint64_t num_nodes_;
  uint64_t size_;
  Shape shape_;
  bool has_diagonal_;
  IntegerArray entries_;
};

}  // namespace tcsexam::tsplib
