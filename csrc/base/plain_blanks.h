// For formats in which all of Unicode's white space separates tokens, as in Python's str.split().
#pragma once

#include <optional>

#include "base/text.h"

namespace tcsexam {

// A text whose only white space is blank, tab, LF and CRLF. Whatever else ends a line for
// str.splitlines() has become LF, and other white space a blank. Ordinary texts are not copied, so
// the original must outlive this.
class PlainBlanks {
 public:
  explicit PlainBlanks(const Text& original);

  const Text& text() const { return rewritten_ ? *rewritten_ : original_; }

 private:
  const Text& original_;
  std::optional<Text> rewritten_;
};

}  // namespace tcsexam
