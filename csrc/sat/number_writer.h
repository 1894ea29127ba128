// Buffered output of the lines of numbers that DIMACS and LRAT files consist of.
#pragma once

#include <bit>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

namespace tcsexam::sat {

class NumberWriter {
 public:
  explicit NumberWriter(const std::function<void(std::string_view)>& sink) : sink_(sink) {}

  void number(int64_t value) { next_ = with_room(write_number(next_, value)); }

  void letter(char value) {
    *next_++ = value;
    *next_++ = ' ';
    next_ = with_room(next_);
  }

  // Writes the value of each item, a zero and `closing`.
  template <typename ValueOf>
  void list(std::span<const uint32_t> items, ValueOf value_of, char closing) {
    char* next = next_;  // The member would be read again after each store of a character.
    for (const uint32_t item : items) next = with_room(write_number(next, value_of(item)));
    *next++ = '0';
    *next++ = closing;
    next_ = with_room(next);
  }

  void flush() {
    sink_({buffer_.get(), next_});
    next_ = buffer_.get();
  }

 private:
  static constexpr size_t kCapacity = 1 << 16;
  static constexpr size_t kLongestItem = 24;
  static constexpr int64_t kBeyondEightDigits = 100'000'000;

  char* with_room(char* next) {
    if (next + kLongestItem <= buffer_.get() + kCapacity) [[likely]]
      return next;
    next_ = next;
    flush();
    return next_;
  }

  static char* write_number(char* out, int64_t value) {
    if (value <= -kBeyondEightDigits || value >= kBeyondEightDigits) [[unlikely]] {
      out = std::to_chars(out, out + kLongestItem - 1, value).ptr;
    } else {
      *out = '-';
      out = write_digits(out + (value < 0), value < 0 ? -value : value);
    }
    *out++ = ' ';
    return out;
  }

  // Splits into halves, quarters and digits within one word, so that no branch needs the length.
  static char* write_digits(char* out, uint64_t value) {
    static_assert(std::endian::native == std::endian::little);
    const uint64_t fours = value / 10'000 | value % 10'000 << 32;
    const uint64_t hundreds = (fours * 10'486 >> 20) & 0x0000007f'0000007f;
    const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t tens = (twos * 103 >> 10) & 0x000f'000f'000f'000f;
    const uint64_t digits = tens | (twos - 10 * tens) << 8;
    const int num_zeros = std::countr_zero(digits | uint64_t{1} << 56) / 8;
    const uint64_t text = (digits | 0x30303030'30303030) >> 8 * num_zeros;
    std::memcpy(out, &text, sizeof text);
    return out + sizeof text - num_zeros;
  }

  const std::function<void(std::string_view)>& sink_;
  std::unique_ptr<char[]> buffer_{new char[kCapacity]};
  char* next_ = buffer_.get();
};

}  // namespace tcsexam::sat
