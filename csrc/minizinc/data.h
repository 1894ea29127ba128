// Reads integers, arrays and sets from a MiniZinc data file (.dzn).
//
// One pass finds each `name = value;`, stepping over comments and strings. A value is parsed only
// when it is asked for, so items of other types do no harm.
#pragma once

#include <initializer_list>
#include <map>
#include <string_view>
#include <vector>

#include "base/scanner.h"

namespace tcsexam::minizinc {

// The integers from `least` to `most`.
struct Range {
  int32_t least;
  int32_t most;
};

// Ranges in rising order, which do not overlap.
using IntegerSet = std::vector<Range>;

bool contains(const IntegerSet& set, int64_t value);

constexpr Range kAnyInteger = {-kMaxInt32, kMaxInt32};

// Every method rejects a missing item, a wrong length, and a value outside `allowed`.
class DataFile {
 public:
  // The text must outlive the reader.
  explicit DataFile(const Text& text);

  int32_t integer(const char* name, Range allowed);
  BigVector<int32_t> array(const char* name, size_t length, Range allowed);
  // An array of any length, whose entries may need 64 bits.
  std::vector<int64_t> wide_array(const char* name);
  // `[| ... | ... |]`, row after row. Bars between rows may be left out.
  BigVector<int32_t> matrix(const char* name, size_t num_rows, size_t num_columns, Range allowed);
  // An array of sets, each written as `{1, 5, 7..9}` or as `1..9`.
  std::vector<IntegerSet> sets(const char* name);

  // A remark on the items that were not asked for and are none of `known`. Empty if there is none.
  std::string unused_items(std::initializer_list<std::string_view> known = {}) const;

 private:
  // The next byte that is neither blank nor part of a comment.
  char peek();
  void skip_comment();
  void skip_value();
  void advance(size_t count = 1) { in_.seek(in_.position() + count); }
  bool accept(char mark);
  void expect(char mark);
  [[noreturn]] void fail_wanting(std::string_view wanted);

  void open(const char* name);
  void close();
  int64_t number(int64_t least, int64_t most);
  Range range();
  IntegerSet set();
  template <typename ReadEntry>
  void read_entries(char closer, ReadEntry read_entry);
  void require_length(size_t found, size_t wanted);

  Scanner in_;
  std::map<std::string_view, const char*> values_;  // Of the items not yet asked for.
  const char* name_ = "";                           // Of the item that is being read.
  std::string wanted_;                              // How messages speak of its numbers.
};

}  // namespace tcsexam::minizinc
