#include "sygus/document.h"

#include <algorithm>

namespace tcsexam::sygus {
namespace {

constexpr size_t kMaxBytes = size_t{1} << 28;
constexpr std::string_view kPrivateMark = "|%";

// Version 1 of SyGuS has other names for these.
constexpr std::pair<std::string_view, std::string_view> kRenamed[] = {
    {"str.to.int", "str.to_int"},
    {"int.to.str", "str.from_int"},
    {"str.in.re", "str.in_re"},
    {"str.to.re", "str.to_re"}};
constexpr std::string_view kReserved[] = {"!",      "_",      "as",    "let",
                                          "exists", "forall", "match", "par"};

enum Trait : uint8_t { kBlank = 1, kInWord = 2, kSimple = 4, kDigit = 8, kHex = 16, kBit = 32 };

constexpr std::array<uint8_t, 256> kTraits = [] {
  std::array<uint8_t, 256> traits{};
  const auto add = [&](std::string_view bytes, Trait trait) {
    for (const uint8_t byte : bytes) traits[byte] |= trait;
  };
  for (int byte = '!'; byte < 256; ++byte) traits[byte] = kInWord;
  for (const uint8_t byte : std::string_view("()\";|\\\x7f")) traits[byte] = 0;
  add(" \t\n\v\f\r", kBlank);
  add("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789~!@$%^&*_-+=<>.?/", kSimple);
  add("0123456789", kDigit);
  add("0123456789abcdefABCDEF", kHex);
  add("01", kBit);
  return traits;
}();

bool has(char byte, Trait trait) {
  return kTraits[static_cast<uint8_t>(byte)] & trait;
}

bool made_of(std::string_view text, Trait trait) {
  uint8_t common = text.empty() ? 0 : trait;
  for (const uint8_t byte : text) common &= kTraits[byte];
  return common;
}

bool is_printable(char byte) {
  return (byte >= ' ' && byte <= '~') || has(byte, kBlank);
}

bool starts_as_number(std::string_view word) {
  word.remove_prefix(word.starts_with('-'));
  return !word.empty() && has(word.front(), kDigit);
}

}  // namespace

std::vector<const Expression*> Expression::elements() const {
  std::vector<const Expression*> found;
  for (const Expression* each = first(); each != next(); each = each->next()) found.push_back(each);
  return found;
}

Document::Document(const Text& text) : text_(text) {
  const std::string_view bytes = text.bytes();
  if (bytes.size() > kMaxBytes) {
    reject(text.name(), ": larger than the limit of ", kMaxBytes, " bytes");
  }
  constexpr size_t kUsualBytesEach = 4;
  expressions_.reserve(bytes.size() / kUsualBytesEach);
  expressions_.push_back(Expression{"(", 0, 1, Token::kList});
  std::vector<uint32_t> open;
  const char* const end = start() + bytes.size();
  for (const char* cursor = start(); cursor != end;) {
    Expression found{{cursor, 1}, static_cast<uint32_t>(cursor - start()), 1, Token::kList};
    const char byte = *cursor++;
    if (has(byte, kBlank)) continue;
    if (byte == ';') {
      cursor = std::find(cursor, end, '\n');
    } else if (byte == ')') {
      if (open.empty()) fail(found, "found a ')' that closes nothing");
      expressions_[open.back()].extent = expressions_.size() - open.back();
      open.pop_back();
    } else if (byte == '(') {
      open.push_back(expressions_.size());
      expressions_.push_back(found);
    } else {
      cursor = byte == '"'   ? read_string(found)
               : byte == '|' ? read_quoted_symbol(found)
                             : read_word(found);
      expressions_.push_back(found);
    }
  }
  if (!open.empty()) fail(expressions_[open.back()], "a '(' is never closed");
  expressions_.front().extent = expressions_.size();
}

// A quote is doubled within a string, and a backslash is like any other character. Here and below,
// the zero byte that follows the text stops every loop.
const char* Document::read_string(Expression& atom) {
  const char* cursor = atom.text.data();
  while (*cursor == '"') {
    for (++cursor; *cursor != '"'; ++cursor) {
      if (!is_printable(*cursor)) fail(atom, "a string is not closed, or is not printable ASCII");
    }
    ++cursor;
  }
  atom.token = Token::kString;
  atom.text = {atom.text.data(), cursor};
  return cursor;
}

const char* Document::read_quoted_symbol(Expression& atom) {
  const char* const name = atom.text.data() + 1;
  const char* cursor = name;
  for (; *cursor != '|'; ++cursor) {
    if (*cursor == '\\' || !(is_printable(*cursor) || has(*cursor, kInWord))) {
      fail(atom, "a quoted symbol is not closed, or holds a backslash or a control character");
    }
  }
  const std::string_view inside(name, cursor);
  set_symbol(atom, inside);
  if (std::ranges::count(kReserved, inside)) atom.text = {name - 1, cursor + 1};
  return cursor + 1;
}

const char* Document::read_word(Expression& atom) {
  const char* cursor = atom.text.data();
  while (has(*cursor, kInWord)) ++cursor;
  if (cursor == atom.text.data()) fail(atom, "found the byte ", quote(atom.text), " in a term");
  const std::string_view word = atom.text = {atom.text.data(), cursor};
  if (word.starts_with("#x") ? made_of(word.substr(2), kHex)
                             : word.starts_with("#b") && made_of(word.substr(2), kBit)) {
    atom.token = Token::kBitVector;
  } else if (word.starts_with(':') && made_of(word.substr(1), kSimple)) {
    atom.token = Token::kKeyword;
  } else if (starts_as_number(word)) {
    set_number(atom);
  } else {
    set_symbol(atom, word);
  }
  return cursor;
}

void Document::set_number(Expression& atom) {
  const bool negative = atom.text.starts_with('-');
  std::string_view digits = atom.text.substr(negative);
  const size_t mark = digits.find_first_of("./");
  const bool whole = mark == digits.npos;
  if (!made_of(digits.substr(0, mark), kDigit) ||
      !(whole || made_of(digits.substr(mark + 1), kDigit))) {
    return set_symbol(atom, atom.text);
  }
  atom.token = whole ? Token::kInteger : digits[mark] == '.' ? Token::kDecimal : Token::kFraction;
  while (digits.size() > 1 && digits[0] == '0' && has(digits[1], kDigit)) digits.remove_prefix(1);
  while (atom.token == Token::kDecimal && digits.ends_with('0') && !digits.ends_with(".0")) {
    digits.remove_suffix(1);
  }
  if (!negative || digits == "0" || digits == "0.0") {
    atom.text = digits;
  } else if (digits.size() + 1 < atom.text.size()) {
    atom.text = respelt_.emplace_back(concat("-", digits));
  }
}

void Document::set_symbol(Expression& atom, std::string_view name) {
  atom.token = Token::kSymbol;
  atom.text = name;
  if (!made_of(name, kSimple) || starts_as_number(name)) {
    atom.text = respelt_.emplace_back(concat("|", name, "|"));
    if (atom.text.starts_with(kPrivateMark)) fail(atom, "the name ", quote(name), " is reserved");
  }
  for (const auto& [old_name, new_name] : kRenamed) {
    if (name == old_name) atom.text = new_name;
  }
}

void Document::fail_wanting(const Expression& found, std::string_view wanted) const {
  std::string_view shown = text_.bytes().substr(found.offset);
  shown = found.is_list() ? shown.substr(0, shown.find_first_of("\r\n")) : found.text;
  fail(found, "found ", quote(shown), ", wanted ", wanted);
}

std::string_view Document::symbol(const Expression& found, std::string_view wanted) const {
  if (found.token != Token::kSymbol) fail_wanting(found, wanted);
  return found.text;
}

std::vector<const Expression*> Document::list(const Expression& found, std::string_view wanted,
                                              size_t least, size_t most) const {
  std::vector<const Expression*> elements = found.elements();
  if (!found.is_list() || elements.size() < least || elements.size() > most) {
    fail_wanting(found, wanted);
  }
  return elements;
}

// Bars cannot nest, so a mark stands for them: `par` and `|par|` are different names.
std::string private_symbol(char space, std::string_view name) {
  const bool quoted = name.starts_with('|');
  if (quoted) name = name.substr(1, name.size() - 2);
  return concat(kPrivateMark, space, quoted ? "q " : " ", name, "|");
}

}  // namespace tcsexam::sygus
