// Gathers a Sheet from the tokenizer's entries, rows and words.
#pragma once

#include <array>

#include "table/number.h"
#include "table/sheet.h"

namespace tcsexam::table {

class SheetBuilder {
 public:
  // Thrown at the first number that is no small integer, unless the builder keeps reals.
  struct NeedsReals {};

  SheetBuilder(const Text& text, bool keeps_reals);

  void add_integer(int64_t value, uint32_t offset) {
    if (keeps_reals_) [[unlikely]] {
      return add_real(static_cast<double>(value), offset);
    }
    if (num_buffered_ == buffer_.size()) flush();
    buffer_[num_buffered_++] = value;
  }
  void add_number(const Number& number, uint32_t offset);

  // The entries that were added last make up `row`, whose `first` is filled in here.
  void add_row(Piece row, bool may_join) {
    if (may_join && !sheet_.pieces.empty()) {
      Piece& last = sheet_.pieces.back();
      if (last.kind == Piece::kRows && last.width == row.width && last.depth == row.depth &&
          (last.flags & ~Piece::kAfterGap) == row.flags && row.lowest + 1 >= row.depth) {
        ++last.rows;
        last.end = row.end;
        num_placed_ += row.width;
        return;
      }
    }
    add_piece(row);
  }
  void add_piece(Piece piece);
  // Extends the last piece, which holds bare rows of integers, by the lines at `at` that are plain.
  // Returns their number.
  size_t add_plain_rows(const char*& at, char separator);
  void note_mixed_separators() { sheet_.mixes_separators = true; }

  Sheet finish() &&;

 private:
  void add_real(double value, uint32_t offset) {
    sheet_.reals.push_back(value);
    sheet_.offsets.push_back(offset);
  }
  void flush();

  const Text& text_;
  const bool keeps_reals_;
  Sheet sheet_;
  std::array<int64_t, 1024> buffer_;
  size_t num_buffered_ = 0;
  BigVector<int64_t> plain_rows_;
  uint32_t num_placed_ = 0;
  int most_above_point_ = 0;
  int most_below_point_ = 0;
};

}  // namespace tcsexam::table
