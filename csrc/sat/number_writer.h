// Buffered output of the lines of numbers that DIMACS and LRAT files consist of.
#pragma once

#include <charconv>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

namespace tcsexam::sat {

class NumberWriter {
 public:
  explicit NumberWriter(const std::function<void(std::string_view)>& sink) : sink_(sink) {}

  void number(int64_t value) {
    if (size_ + kLongestItem > kCapacity) flush();
    char* const start = buffer_.get();
    size_ = std::to_chars(start + size_, start + kCapacity, value).ptr - start;
    start[size_++] = ' ';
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

  const std::function<void(std::string_view)>& sink_;
  std::unique_ptr<char[]> buffer_{new char[kCapacity]};
  size_t size_ = 0;
};

}  // namespace tcsexam::sat
