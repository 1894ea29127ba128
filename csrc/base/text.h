// The content of one input file, with the name that messages give it.
//
// Files are read, not mapped: a mapped file that someone shortens would kill the process.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/big_vector.h"

namespace tcsexam {

class Text {
 public:
  // So many zero bytes follow the content, so that readers may load whole words near its end.
  static constexpr size_t kPaddingBytes = 64;

  Text(std::string name, std::string_view content);

  // Reads a descriptor to its end. Throws Rejection past `max_bytes`, and std::system_error.
  static Text read(std::string name, int descriptor, size_t max_bytes);

  const std::string& name() const { return name_; }

  // Without a UTF-8 byte-order mark. A file whose only line end is CR has LF in its place.
  std::string_view bytes() const {
    return {buffer_.data() + start_, buffer_.size() - kPaddingBytes - start_};
  }

  // Whether bytes() differs from what was given.
  bool was_tidied() const { return was_tidied_; }

  // The line, counted from 1, of a position within bytes(). Takes linear time.
  size_t line_of(const char* position) const;

 private:
  explicit Text(std::string name) : name_(std::move(name)) {}
  void finish(size_t size);

  std::string name_;
  BigVector<char> buffer_;
  size_t start_ = 0;
  bool was_tidied_ = false;
};

}  // namespace tcsexam
