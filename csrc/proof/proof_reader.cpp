#include "proof/proof_reader.h"

#include <cstring>
#include <string_view>
#include <utility>

#include "base/letters.h"

namespace tcsexam {
namespace {

constexpr size_t kBufferBytes = size_t{256} << 10;
constexpr ptrdiff_t kMaxDigits = 18;
constexpr ptrdiff_t kLookaheadBytes = 32;
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

}  // namespace

ProofReader::ProofReader(std::string name, ByteSource source, const Control& control)
    : name_(std::move(name)),
      source_(std::move(source)),
      control_(control),
      buffer_(kBufferBytes + 1),
      cursor_(buffer_.data()),
      end_(cursor_) {
  refill();
  if (std::string_view(cursor_, end_).starts_with(kByteOrderMark)) cursor_ += kByteOrderMark.size();
}

void ProofReader::refill() {
  control_.poll();
  const size_t num_kept = end_ - cursor_;
  std::memmove(buffer_.data(), cursor_, num_kept);
  cursor_ = buffer_.data();
  end_ = cursor_ + num_kept;
  while (!exhausted_ && end_ - cursor_ < kLookaheadBytes) {
    const size_t num_read = source_({end_, cursor_ + kBufferBytes});
    end_ += num_read;
    exhausted_ = num_read == 0;
  }
  *end_ = '\0';
}

inline void ProofReader::skip_blanks() {
  while (true) {
    for (; is_blank(*cursor_); ++cursor_) line_ += *cursor_ == '\n';
    if (end_ - cursor_ >= kLookaheadBytes || exhausted_) [[likely]]
      return;
    refill();
  }
}

inline bool ProofReader::ends_token(const char* position) const {
  return is_blank(*position) || (position == end_ && exhausted_);
}

bool ProofReader::next_step() {
  while (accept('c')) {
    while (*cursor_ != '\n' && *cursor_ != '\r') {
      if (cursor_ != end_) {
        ++cursor_;
      } else if (exhausted_) {
        return false;
      } else {
        refill();
      }
    }
  }
  return cursor_ != end_;
}

bool ProofReader::accept(char letter) {
  skip_blanks();
  if (*cursor_ != letter || !ends_token(cursor_ + 1)) return false;
  ++cursor_;
  return true;
}

int64_t ProofReader::integer(const char* what) {
  skip_blanks();
  const bool negative = *cursor_ == '-';
  char* const digits = cursor_ + negative;
  char* position = digits;
  uint64_t magnitude = 0;
  for (; is_digit(*position); ++position) magnitude = 10 * magnitude + (*position - '0');
  if (position == digits || position - digits > kMaxDigits || !ends_token(position)) {
    fail_wanting(what);
  }
  cursor_ = position;
  return negative ? -static_cast<int64_t>(magnitude) : static_cast<int64_t>(magnitude);
}

void ProofReader::fail_wanting(const char* what) const {
  if (cursor_ == end_) fail("found the end of the file, wanted ", what);
  const char* stop = cursor_;
  while (stop != end_ && !is_blank(*stop)) ++stop;
  fail("found ", quote({cursor_, stop}), ", wanted ", what, " of a text LRAT proof");
}

}  // namespace tcsexam
