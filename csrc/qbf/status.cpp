#include "qbf/status.h"

#include <algorithm>

#include "base/plain_blanks.h"
#include "base/scanner.h"

namespace tcsexam::qbf {
namespace {

bool starts_with_word(std::string_view text, std::string_view capitals) {
  constexpr char kCaseBit = 'a' - 'A';
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return std::ranges::equal(text.substr(0, capitals.size()), capitals,
                            [](char found, char wanted) { return (found & ~kCaseBit) == wanted; });
}

}  // namespace

Status read_status(const Text& text) {
  Status status = Status::kMissing;
  const PlainBlanks plain(text);
  for (Scanner in(plain.text(), Layout::kLines); in.next_line();) {
    const std::string_view line = in.skip_line();
    if (!line.starts_with('s')) continue;
    if (starts_with_word(line.substr(1), "TRUE")) status = Status::kTrue;
    if (starts_with_word(line.substr(1), "FALSE")) status = Status::kFalse;
    if (starts_with_word(line.substr(1), "UNKNOWN")) status = Status::kUnknown;
  }
  return status;
}

std::optional<bool> parse_result(std::string_view rest) {
  if (starts_with_word(rest, "SAT") || starts_with_word(rest, "TRUE")) return true;
  if (starts_with_word(rest, "UNSAT") || starts_with_word(rest, "FALSE")) return false;
  return std::nullopt;
}

}  // namespace tcsexam::qbf
