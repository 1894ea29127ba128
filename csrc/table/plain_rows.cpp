#include "table/plain_rows.h"

#include "base/scanner.h"

namespace tcsexam::table {
namespace {

constexpr size_t kLeastForSingleDigits = 8;

// Both return where the last number ends, or null.
const char* read_single_digits(const char* __restrict at, size_t width, char separator,
                               int64_t* __restrict values) {
  uint16_t largest = 0;
  const uint16_t expected = static_cast<uint8_t>(separator) << 8 | '0';
  for (size_t index = 0; index + 1 < width; ++index) {
    uint16_t pair;
    std::memcpy(&pair, at + 2 * index, sizeof pair);
    pair ^= expected;
    largest |= pair | (pair + 6);
    values[index] = pair;
  }
  const uint8_t last = at[2 * width - 2] - '0';
  values[width - 1] = last;
  return largest < 16 && last < 10 ? at + 2 * width - 1 : nullptr;
}

const char* read_any_digits(const char* at, size_t width, char separator, int64_t* values) {
  for (size_t index = 0;; ++at) {
    const uint64_t digits = load_digits(at);
    const int length = count_digits(digits);
    if (length == 0) return nullptr;
    values[index] = value_of_digits(digits, length);
    at += length;
    if (++index == width) return at;
    if (*at != separator) return nullptr;
  }
}

}  // namespace

size_t read_plain_rows(const char*& at, const char* end, size_t width, char separator,
                       std::span<int64_t> values) {
  const char* line = at;
  size_t count = 0;
  for (size_t used = 0;
       used + width <= values.size() && 2 * width <= static_cast<size_t>(end - line);
       used += width, ++count) {
    const bool is_short = width >= kLeastForSingleDigits &&
                          (line[2 * width - 1] == '\n' || line[2 * width - 1] == '\r');
    const char* stop =
        (is_short ? read_single_digits : read_any_digits)(line, width, separator, &values[used]);
    if (stop == nullptr) break;
    stop += *stop == '\r';
    if (*stop != '\n') break;
    line = stop + 1;
  }
  at = line;
  return count;
}

}  // namespace tcsexam::table
