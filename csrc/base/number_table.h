// Reads rows of numbers that semicolons separate, as programs and spreadsheets write them.
//
// A file without any semicolon may use commas or tabs. Blank lines are dropped, and so are titles
// and a header: the first rows, for as long as they hold no number. Fields may be padded or quoted.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/scanner.h"

namespace tcsexam {

class NumberTable {
 public:
  static constexpr size_t kMaxColumns = 16;

  // The text must outlive the table. Until next_row(), the fields are those of the header, if
  // there is one. A row may have fewer than `num_columns` fields, and more only if those are empty.
  NumberTable(const Text& text, size_t num_columns);

  // Moves to the next row. False at the end of the file.
  bool next_row();
  // Empty also where the row is shorter.
  std::string_view field(size_t column) const;
  bool is_empty_row() const;
  // Decimal places must be zeros.
  int64_t integer(size_t column, const char* what, int64_t least, int64_t most) const;

  // Where the row begins, for a later fail_at().
  const char* position() const { return fields_[0].data(); }
  template <typename... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    lines_.fail_at(position(), parts...);
  }
  template <typename... Parts>
  [[noreturn]] void fail_at(const char* position, const Parts&... parts) const {
    lines_.fail_at(position, parts...);
  }

 private:
  bool split_line();
  bool has_number() const;

  Scanner lines_;
  size_t num_columns_;
  char separator_;
  size_t num_fields_ = 0;
  std::array<std::string_view, kMaxColumns> fields_;
};

}  // namespace tcsexam
