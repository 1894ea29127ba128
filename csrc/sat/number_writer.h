// Buffered output of the lines of numbers that DIMACS and LRAT files consist of.
#pragma once

#include <bit>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <string_view>

namespace tcsexam::sat {

class NumberWriter {
 public:
  explicit NumberWriter(const std::function<void(std::string_view)>& sink) : sink_(sink) {}

  void number(int64_t value) {
    if (size_ + kLongestItem > kCapacity) flush();
    char* next = buffer_.get() + size_;
    if (value <= -kBeyondEightDigits || value >= kBeyondEightDigits) [[unlikely]] {
      next = std::to_chars(next, next + kLongestItem - 1, value).ptr;
    } else {
      *next = '-';
      next = write_digits(next + (value < 0), value < 0 ? -value : value);
    }
    *next++ = ' ';
    size_ = next - buffer_.get();
  }

  // Writes the closing zero.
  void end_line() {
    number(0);
    buffer_[size_ - 1] = '\n';
  }

  void flush() {
    sink_({buffer_.get(), size_});
    size_ = 0;
  }

 private:
  static constexpr size_t kCapacity = 1 << 16;
  static constexpr size_t kLongestItem = 24;
  static constexpr int64_t kBeyondEightDigits = 100'000'000;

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
  size_t size_ = 0;
};

}  // namespace tcsexam::sat
