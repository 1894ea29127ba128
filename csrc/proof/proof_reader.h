// Reads the numbers of a text proof through a buffer of fixed size, since proofs can outgrow
// memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/control.h"
#include "base/error.h"

namespace tcsexam {

// Fills the front of the span and returns how many bytes it wrote: 0 only at the end.
using ByteSource = std::function<size_t(std::span<char>)>;

class ProofReader {
 public:
  ProofReader(std::string name, ByteSource source, const Control& control);

  // Passes blanks, line ends and comment lines. False at the end of the file.
  bool next_step();
  // Passes the next token if it is this letter.
  bool accept(char letter);
  // At most 18 digits, after an optional minus sign.
  int64_t integer(const char* what);

  template <typename... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    reject(name_, ", line ", line_, ": ", parts...);
  }

 private:
  // Afterwards the buffer holds the whole of any valid token at the cursor.
  void skip_blanks();
  void refill();
  bool ends_token(const char* position) const;
  [[noreturn]] void fail_wanting(const char* what) const;

  std::string name_;
  ByteSource source_;
  const Control& control_;
  std::vector<char> buffer_;
  char* cursor_;
  char* end_;  // Points at a zero byte, which stops every scan.
  bool exhausted_ = false;
  size_t line_ = 1;
};

}  // namespace tcsexam
