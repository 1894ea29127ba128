#include "tsplib/matrix.h"

#include <algorithm>

namespace tcsexam::tsplib {

Matrix::Matrix(Scanner& in, std::string_view format, uint32_t num_nodes) : num_nodes_(num_nodes) {
  struct Format {
    std::string_view name;
    Shape shape;
    bool has_diagonal;
  };
  // The columns of one triangle are the rows of the other.
  static constexpr Format kFormats[] = {
      {"FULL_MATRIX", Shape::kFull, true},         {"UPPER_ROW", Shape::kUpperRows, false},
      {"LOWER_COL", Shape::kUpperRows, false},     {"UPPER_DIAG_ROW", Shape::kUpperRows, true},
      {"LOWER_DIAG_COL", Shape::kUpperRows, true}, {"LOWER_ROW", Shape::kLowerRows, false},
      {"UPPER_COL", Shape::kLowerRows, false},     {"LOWER_DIAG_ROW", Shape::kLowerRows, true},
      {"UPPER_DIAG_COL", Shape::kLowerRows, true}};
  const Format* known = std::ranges::find(kFormats, format, &Format::name);
  if (known == std::end(kFormats)) {
    in.fail("the EDGE_WEIGHT_FORMAT is ", quote(format),
            ", wanted FULL_MATRIX or a triangle such as UPPER_ROW or LOWER_DIAG_COL");
  }
  shape_ = known->shape;
  has_diagonal_ = known->has_diagonal;
  const uint64_t side = num_nodes_ - !has_diagonal_;
  size_ = shape_ == Shape::kFull ? side * side : side * (side + 1) / 2;
  entries_.read(in, size_, "an edge weight", kMinInt64, kMaxInt64);
}

int64_t Matrix::at(uint32_t from, uint32_t to) const {
  if (shape_ == Shape::kFull) return entries_[from * num_nodes_ + to];
  if (from == to && !has_diagonal_) return 0;
  // A triangle without its diagonal is a whole triangle that is smaller by one.
  const uint64_t side = num_nodes_ - !has_diagonal_;
  const uint64_t low = std::min(from, to);
  const uint64_t high = std::max(from, to) - !has_diagonal_;
  if (shape_ == Shape::kLowerRows) return entries_[high * (high + 1) / 2 + low];
  return entries_[low * side - low * (low + 1) / 2 + high];
}

}  // namespace tcsexam::tsplib
