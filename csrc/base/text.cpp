#include "base/text.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "base/error.h"

namespace tcsexam {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

// Binary content is told from text by its control characters. An editor may have added a last LF.
bool has_only_cr_line_ends(std::string_view bytes) {
  if (bytes.ends_with('\n')) bytes = bytes.substr(0, bytes.find_last_not_of("\r\n") + 1);
  if (bytes.find('\n') != bytes.npos || bytes.find('\r') == bytes.npos) return false;
  return std::none_of(bytes.begin(), bytes.end(), [](unsigned char byte) {
    return byte < ' ' && byte != '\r' && byte != '\t';
  });
}

}  // namespace

Text::Text(std::string name, std::string_view content) : name_(std::move(name)) {
  buffer_.resize(content.size() + kPaddingBytes);
  std::copy(content.begin(), content.end(), buffer_.data());
  finish(content.size());
}

Text Text::read(std::string name, int descriptor, size_t max_bytes) {
  constexpr size_t kLeastGrowth = 1 << 16;
  Text text(std::move(name));
  const auto require_within_limit = [&](size_t size) {
    if (size > max_bytes) reject(text.name_, ": larger than the limit of ", max_bytes, " bytes");
  };
  struct stat status;
  if (fstat(descriptor, &status) != 0) throw std::system_error(errno, std::generic_category());
  require_within_limit(status.st_size);
  text.buffer_.resize(status.st_size + kPaddingBytes);

  size_t size = 0;
  while (true) {
    if (size == text.buffer_.size()) text.buffer_.resize(2 * size + kLeastGrowth);
    const ssize_t count =
        ::read(descriptor, text.buffer_.data() + size, text.buffer_.size() - size);
    if (count == 0) break;
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw std::system_error(errno, std::generic_category());
    size += count;
    require_within_limit(size);
  }
  text.finish(size);
  return text;
}

void Text::finish(size_t size) {
  buffer_.resize(size + kPaddingBytes);
  std::fill_n(buffer_.data() + size, kPaddingBytes, '\0');
  // A program that takes the mark for text saves a second one before it.
  while (bytes().starts_with(kByteOrderMark)) {
    start_ += kByteOrderMark.size();
    was_tidied_ = true;
  }
  if (has_only_cr_line_ends(bytes())) {
    std::replace(buffer_.begin(), buffer_.end(), '\r', '\n');
    was_tidied_ = true;
  }
}

size_t Text::line_of(const char* position) const {
  return 1 + std::count(bytes().data(), position, '\n');
}

}  // namespace tcsexam
