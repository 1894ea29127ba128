// Splits Verilog into tokens, without its comments, attributes and harmless directives.
#pragma once

#include <string_view>

#include "base/scanner.h"

namespace tcsexam {

class VerilogTokens {
 public:
  enum class Kind {
    kWord,         // A keyword or a plain name.
    kEscapedName,  // Without its backslash.
    kNumber,       // Such as 7 or 4'h8.
    kMark,
    kEnd,
  };

  // The text must outlive the tokens.
  explicit VerilogTokens(const Text& text);

  Kind kind() const { return kind_; }
  std::string_view peek() const { return token_; }
  std::string_view take();
  // Whether the next token is this keyword or mark.
  bool is_at(std::string_view token) const {
    return kind_ != Kind::kEscapedName && token_ == token;
  }
  bool accept(std::string_view token);
  void expect(std::string_view token);
  std::string_view name(const char* what);

  [[noreturn]] void fail_wanting(std::string_view wanted) const;
  template <typename... Parts>
  [[noreturn]] void fail(std::string_view token, const Parts&... parts) const {
    in_.fail_at(token.data(), parts...);
  }

 private:
  void skip_remarks();
  void advance();

  Scanner in_;
  Kind kind_;
  std::string_view token_;
};

}  // namespace tcsexam
