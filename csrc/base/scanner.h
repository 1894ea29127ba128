// Reads words and numbers from a Text, and rejects with file, line, what was found and what was
// wanted. Lines are counted only when a message needs one.
//
// A token is a run of bytes between blanks, line ends and the chosen separators. Every `what` is a
// noun phrase for messages, such as "a vertex" or "the number of edges".
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
#include <string_view>

#include "base/error.h"
#include "base/text.h"

namespace tcsexam {

constexpr int64_t kMaxInt64 = std::numeric_limits<int64_t>::max();
constexpr int64_t kMinInt64 = std::numeric_limits<int64_t>::min();
constexpr int64_t kMaxInt32 = std::numeric_limits<int32_t>::max();

// A whole token as an integer, spelt as Python's int() allows. Empty if it is none. Magnitudes
// beyond 2^100 saturate there, so that they fail every range check and never wrap.
std::optional<Int128> parse_integer(std::string_view token);

// A whole token as a finite, correctly rounded double. Empty if it is none.
std::optional<double> parse_real(std::string_view token);

// A whole token such as 3.0 or 3.000e+00, as spreadsheets and NumPy write whole numbers.
std::optional<Int128> parse_whole_real(std::string_view token);

// Whether it begins with what a spreadsheet leaves for a formula that failed, such as #REF!.
bool starts_with_error_cell(std::string_view text);

enum class Layout {
  kFree,   // A line end is a blank like any other.
  kLines,  // Reading stops at a line end, until end_line(), skip_line() or next_line() passes it.
};

class Scanner {
 public:
  // `separators` are further bytes that count as blanks. The text must outlive the scanner.
  Scanner(const Text& text, Layout layout, std::string_view separators = "");

  void set_layout(Layout layout) { kinds_['\n'] = layout == Layout::kFree ? kBlank : kLineEnd; }

  // From now on, integer() also takes what parse_whole_real() does.
  void allow_points() { allows_points_ = true; }

  // Moves to the next token, over blank lines too. False at the end of the file.
  bool next_line() {
    while (kind_at(cursor_) != kToken) ++cursor_;
    return cursor_ != end_;
  }
  // Likewise, and also over lines whose first token starts with `comment`.
  bool next_line(char comment) {
    while (next_line() && *cursor_ == comment) skip_line();
    return cursor_ != end_;
  }
  // Whether a token can be read: on this line, or in the free layout anywhere.
  bool has_token() {
    skip_blanks();
    return *cursor_ != '\n' && cursor_ != end_;
  }
  // Requires that the line has no further token, and passes its end. Only for Layout::kLines.
  void end_line() {
    if (*cursor_ != '\n' && has_token()) fail_wanting("the end of the line");
    cursor_ += cursor_ != end_;
  }
  // Passes the rest of the line and its end, and returns that rest without outer blanks.
  std::string_view skip_line();
  // Requires that only blanks and line ends remain.
  void end_file() {
    if (next_line()) fail_wanting("the end of the file");
  }

  // The first byte of the next token; LF or 0 where there is none.
  char peek() {
    skip_blanks();
    return *cursor_;
  }
  // The next token, which is empty where there is none.
  std::string_view peek_token();
  std::string_view word(const char* what);
  // Passes the next token if it equals `token`.
  bool accept(std::string_view token);
  void expect(std::string_view token);

  int64_t integer(const char* what, int64_t least, int64_t most);
  // A number from `first` to `first + count - 1`, returned counted from 0.
  uint32_t index(const char* what, uint32_t count, int64_t first = 1) {
    return static_cast<uint32_t>(integer(what, first, first + count - 1) - first);
  }
  double real(const char* what);

  // How many of `promised` items of at least `bytes_each` the rest of the file can hold. Reserve
  // that many, and a lying header sizes no allocation.
  size_t room_for(uint64_t promised, size_t bytes_each = 2) const {
    const size_t room = (end_ - cursor_) / bytes_each + 1;
    return promised < room ? promised : room;
  }

  const Text& text() const { return text_; }
  const char* position() const { return cursor_; }
  void seek(const char* position) { cursor_ = position; }
  std::string_view rest() const { return {cursor_, end_}; }

  // Rejects at the current line, or at the line of an earlier position().
  template <typename... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    fail_at(cursor_, parts...);
  }
  template <typename... Parts>
  [[noreturn]] void fail_at(const char* position, const Parts&... parts) const {
    reject(text_.name(), ", line ", text_.line_of(position), ": ", parts...);
  }
  // Rejects the next token, or its absence.
  [[noreturn]] void fail_wanting(std::string_view wanted);

 private:
  enum Kind : uint8_t { kToken, kBlank, kLineEnd };

  Kind kind_at(const char* position) const { return kinds_[static_cast<uint8_t>(*position)]; }
  void skip_blanks() {
    while (kind_at(cursor_) == kBlank) ++cursor_;
  }
  int64_t unusual_integer(const char* what, int64_t least, int64_t most);
  double unusual_real(const char* what);

  const Text& text_;
  const char* cursor_;
  const char* end_;
  bool allows_points_ = false;
  std::array<Kind, 256> kinds_{};  // The padding's zero bytes are kToken, and so stop every skip.
};

constexpr uint64_t kEachByte = 0x0101010101010101;

// Eight bytes as a machine word in which each digit has become its value.
inline uint64_t load_digits(const char* start) {
  static_assert(std::endian::native == std::endian::little);
  uint64_t bytes;
  std::memcpy(&bytes, start, sizeof bytes);
  return bytes ^ '0' * kEachByte;
}

// How many digits such a word begins with.
inline int count_digits(uint64_t digits) {
  const uint64_t above_nine = ((digits + (0x7f - 9) * kEachByte) | digits) & (0x80 * kEachByte);
  return std::countr_zero(above_nine) / 8;
}

// The number that its first `length` digits spell, for a length from 1 to 8.
inline int64_t value_of_digits(uint64_t digits, int length) {
  digits <<= 64 - 8 * length;
  digits = (digits * (10 << 8 | 1) >> 8) & 0x00ff00ff00ff00ff;
  digits = (digits * (100 << 16 | 1) >> 16) & 0x0000ffff0000ffff;
  return static_cast<int64_t>(digits * (uint64_t{10000} << 32 | 1) >> 32);
}

// Up to eight plain digits are converted at once within a machine word.
[[gnu::always_inline]] inline int64_t Scanner::integer(const char* what, int64_t least,
                                                       int64_t most) {
  const char* start = cursor_;
  while (kind_at(start) == kBlank) ++start;
  const bool negative = least < 0 && *start == '-';
  start += negative;

  const uint64_t digits = load_digits(start);
  const int length = count_digits(digits);
  if (length == 0 || kind_at(start + length) == kToken) [[unlikely]] {
    return unusual_integer(what, least, most);
  }
  const int64_t magnitude = value_of_digits(digits, length);
  const int64_t value = negative ? -magnitude : magnitude;
  if (value < least || value > most) [[unlikely]] {
    return unusual_integer(what, least, most);
  }
  cursor_ = start + length;
  return value;
}

}  // namespace tcsexam
