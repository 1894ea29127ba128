#include "minizinc/data.h"

#include <algorithm>
#include <cstring>

#include "base/letters.h"

namespace tcsexam::minizinc {
namespace {

// These end a number. The scanner is never left to skip them: this file checks each one itself.
constexpr std::string_view kPunctuation = ",;|]}.%/";

// The quick way through a long array: takes allowed numbers for as long as each is plain digits
// with a comma right after them, and returns where it stopped.
const char* read_plain_entries(const char* position, Range allowed, BigVector<int32_t>& values) {
  while (true) {
    const char* end = position + (*position == ' ');
    if (!is_digit(*end)) return position;
    int64_t value = 0;
    for (; is_digit(*end) && value <= allowed.most; ++end) value = 10 * value + (*end - '0');
    if (*end != ',' || value < allowed.least || value > allowed.most) return position;
    values.push_back(static_cast<int32_t>(value));
    position = end + 1;
  }
}

}  // namespace

bool contains(const IntegerSet& set, int64_t value) {
  const auto range = std::ranges::lower_bound(set, value, {}, &Range::most);
  return range != set.end() && range->least <= value;
}

DataFile::DataFile(const Text& text) : in_(text, Layout::kFree, kPunctuation) {
  for (peek(); !in_.rest().empty(); peek()) {
    const char* start = in_.position();
    while (is_name_letter(*in_.position())) advance();
    const std::string_view name(start, in_.position());
    if (name.empty()) fail_wanting("a name");
    expect('=');
    if (!values_.emplace(name, in_.position()).second) in_.fail(quote(name), " is given twice");
    skip_value();
    close();
  }
}

[[gnu::always_inline]] inline char DataFile::peek() {
  while (true) {
    const char* next = in_.position();
    if (is_blank(*next)) {
      advance();
    } else if (*next == '%' || (*next == '/' && next[1] == '*')) [[unlikely]] {
      skip_comment();
    } else {
      return *next;
    }
  }
}

void DataFile::skip_comment() {
  if (*in_.position() == '%') {
    in_.skip_line();
    return;
  }
  const size_t end = in_.rest().find("*/", 2);
  if (end == std::string_view::npos) in_.fail("a comment is never closed");
  advance(end + 2);
}

// Stops at a semicolon, or at a zero byte such as those after the text.
void DataFile::skip_value() {
  bool in_string = false;
  while (true) {
    advance(std::strcspn(in_.position(), in_string ? "\"\\" : ";%/\""));
    const char next = peek();
    if (next == ';' || next == '\0') return;
    in_string ^= next == '"';
    advance(next == '\\' && in_.position()[1] != '\0' ? 2 : 1);
  }
}

[[gnu::always_inline]] inline bool DataFile::accept(char mark) {
  if (peek() != mark) return false;
  advance();
  return true;
}

void DataFile::expect(char mark) {
  if (!accept(mark)) fail_wanting(quote({&mark, 1}));
}

void DataFile::fail_wanting(std::string_view wanted) {
  if (kPunctuation.find(peek()) == std::string_view::npos) in_.fail_wanting(wanted);
  in_.fail("found ", quote(in_.rest().substr(0, 1)), ", wanted ", wanted);
}

void DataFile::open(const char* name) {
  const auto item = values_.find(name);
  if (item == values_.end()) reject(in_.text().name(), ": found no value for ", quote(name));
  in_.seek(item->second);
  values_.erase(item);
  name_ = name;
  wanted_ = concat("a number in ", quote(name));
}

std::string DataFile::unused_items(std::initializer_list<std::string_view> known) const {
  for (const auto& [name, value] : values_) {
    if (std::ranges::find(known, name) == known.end())
      return concat("the instance's item ", quote(name), " plays no part");
  }
  return {};
}

// The last item of a file needs no semicolon.
void DataFile::close() {
  peek();
  if (!in_.rest().empty()) expect(';');
}

[[gnu::always_inline]] inline int64_t DataFile::number(int64_t least, int64_t most) {
  const char first = peek();
  if (!is_digit(first) && first != '-' && first != '+') fail_wanting(wanted_);
  return in_.integer(wanted_.c_str(), least, most);
}

// Entries separated by commas, up to and including `closer`. A last comma is allowed.
template <typename ReadEntry>
void DataFile::read_entries(char closer, ReadEntry read_entry) {
  while (peek() != closer) {
    read_entry();
    if (!accept(',')) break;
  }
  if (!accept(closer)) fail_wanting(concat("',' or '", closer, "'"));
}

void DataFile::require_length(size_t found, size_t wanted) {
  if (found != wanted) in_.fail(quote(name_), " has ", found, " entries, wanted ", wanted);
}

int32_t DataFile::integer(const char* name, Range allowed) {
  open(name);
  const auto value = static_cast<int32_t>(number(allowed.least, allowed.most));
  close();
  return value;
}

BigVector<int32_t> DataFile::array(const char* name, size_t length, Range allowed) {
  open(name);
  BigVector<int32_t> values;
  values.reserve(in_.room_for(length));
  expect('[');
  in_.seek(read_plain_entries(in_.position(), allowed, values));
  read_entries(']', [&] { values.push_back(number(allowed.least, allowed.most)); });
  require_length(values.size(), length);
  close();
  return values;
}

std::vector<int64_t> DataFile::wide_array(const char* name) {
  open(name);
  std::vector<int64_t> values;
  expect('[');
  read_entries(']', [&] { values.push_back(number(kMinInt64, kMaxInt64)); });
  close();
  return values;
}

BigVector<int32_t> DataFile::matrix(const char* name, size_t num_rows, size_t num_columns,
                                    Range allowed) {
  open(name);
  BigVector<int32_t> values;
  values.reserve(in_.room_for(num_rows * num_columns));
  expect('[');
  expect('|');
  while (!accept(']')) {
    const size_t before = values.size();
    read_entries('|', [&] { values.push_back(number(allowed.least, allowed.most)); });
    if (const size_t length = values.size() - before; length % num_columns != 0) {
      in_.fail("a row of ", quote(name), " has ", length, " entries, wanted ", num_columns);
    }
  }
  require_length(values.size(), num_rows * num_columns);
  close();
  return values;
}

Range DataFile::range() {
  const auto least = static_cast<int32_t>(number(kAnyInteger.least, kAnyInteger.most));
  if (peek() != '.' || in_.position()[1] != '.') return {least, least};
  advance(2);
  return {least, static_cast<int32_t>(number(kAnyInteger.least, kAnyInteger.most))};
}

IntegerSet DataFile::set() {
  std::vector<Range> ranges;
  if (accept('{')) {
    read_entries('}', [&] { ranges.push_back(range()); });
  } else {
    ranges.push_back(range());
  }
  std::erase_if(ranges, [](Range part) { return part.least > part.most; });
  std::ranges::sort(ranges, {}, &Range::least);
  IntegerSet merged;
  for (const Range part : ranges) {
    if (merged.empty() || part.least > merged.back().most) merged.push_back(part);
    merged.back().most = std::max(merged.back().most, part.most);
  }
  return merged;
}

std::vector<IntegerSet> DataFile::sets(const char* name) {
  open(name);
  std::vector<IntegerSet> values;
  expect('[');
  read_entries(']', [&] { values.push_back(set()); });
  close();
  return values;
}

}  // namespace tcsexam::minizinc
