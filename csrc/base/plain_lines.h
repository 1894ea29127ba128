// A fast lane beside a Scanner, for files that are mostly lines of short integers.
//
// A line is plain if it has a line end and holds only blanks and integers of up to eight
// characters, after the chosen letter if there is one. A few kilobytes of such lines are converted
// at once, with AVX2, and offered to the reader. It takes all of them or none. Whatever is not
// plain or not taken, and so every error, is left to the reader's own code for a single line,
// which alone defines the format. Without AVX2 that code reads the whole file.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "base/scanner.h"

namespace tcsexam {

// A run of at least one plain line.
struct NumberLines {
  std::span<const int32_t> numbers;
  std::span<const uint16_t> ends;  // For each line, the count of numbers up to its end.

  size_t size() const { return ends.size(); }
  bool all_have_width(uint16_t width) const;
  bool none_is_empty() const;
  bool all_within(int64_t least, int64_t most) const;
};

class PlainLines {
 public:
  // The scanner must have no separators of its own. Each line starts with `letter` and a blank,
  // unless the letter is 0.
  explicit PlainLines(Scanner& in, char letter = 0);

  // Call it before the first token of a line. If plain lines follow and `take(lines)` returns true,
  // passes them and returns true. Lines that were refused are not offered again.
  template <typename Take>
  bool offer(Take take) {
    if (in_.position() < next_try_ || !convert()) return false;
    if (!take(lines_)) return false;
    in_.seek(next_try_);
    return true;
  }

 private:
  static constexpr size_t kRunBytes = 4096;
  static constexpr size_t kSlack = 16;  // The kernels write in groups, past the last entry.

  bool convert();

  Scanner& in_;
  char letter_;
  const char* next_try_;
  NumberLines lines_;
  std::array<uint64_t, kRunBytes / 2 + kSlack> words_;
  std::array<int32_t, kRunBytes / 2 + kSlack> numbers_;
  std::array<uint16_t, kRunBytes + kSlack> ends_;
};

}  // namespace tcsexam
