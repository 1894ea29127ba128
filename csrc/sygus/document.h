// S-expressions as SMT-LIB spells them, in one flat array, so that no depth needs a call stack.
//
// Every atom gets one spelling that any SMT-LIB reader takes as exactly one token: numbers lose
// idle zeros, and a symbol has bars just if it needs them. So text that is put together from atoms
// and balanced parentheses cannot end the command that it stands in.
#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "base/scanner.h"

namespace tcsexam::sygus {

enum class Token : uint8_t {
  kList,
  kSymbol,
  kKeyword,
  kInteger,  // This and the next two may start with a minus sign.
  kDecimal,
  kFraction,
  kBitVector,
  kString,
};

// A list is followed in memory by all that it holds.
struct Expression {
  std::string_view text;  // For a list, its opening parenthesis.
  uint32_t offset;        // In the file.
  uint32_t extent : 29;   // How many expressions this one is made of, itself included.
  Token token : 3;

  bool is_list() const { return token == Token::kList; }
  bool is(std::string_view symbol) const { return token == Token::kSymbol && text == symbol; }
  bool starts_with(std::string_view symbol) const { return extent > 1 && first()->is(symbol); }
  const Expression* first() const { return this + 1; }
  const Expression* next() const { return this + extent; }
  // The elements of a list. An atom has none.
  std::vector<const Expression*> elements() const;
};

class Document {
 public:
  // Throws Rejection. The text must outlive the document.
  explicit Document(const Text& text);

  // A list of all the top-level expressions.
  const Expression& root() const { return expressions_.front(); }
  const Text& text() const { return text_; }
  size_t line_of(const Expression& place) const { return text_.line_of(start() + place.offset); }

  template <typename... Parts>
  [[noreturn]] void fail(const Expression& place, const Parts&... parts) const {
    reject(text_.name(), ", line ", line_of(place), ": ", parts...);
  }
  [[noreturn]] void fail_wanting(const Expression& found, std::string_view wanted) const;

  // These reject anything else, saying what was `wanted`.
  std::string_view symbol(const Expression& found, std::string_view wanted) const;
  std::vector<const Expression*> list(const Expression& found, std::string_view wanted,
                                      size_t least = 0, size_t most = SIZE_MAX) const;

 private:
  const char* start() const { return text_.bytes().data(); }
  const char* read_string(Expression& atom);
  const char* read_quoted_symbol(Expression& atom);
  const char* read_word(Expression& atom);
  void set_number(Expression& atom);
  void set_symbol(Expression& atom, std::string_view name);

  const Text& text_;
  BigVector<Expression> expressions_;
  std::deque<std::string> respelt_;
};

// A symbol that no document can hold, and that differs for each `name` and name space.
std::string private_symbol(char space, std::string_view name);

}  // namespace tcsexam::sygus
