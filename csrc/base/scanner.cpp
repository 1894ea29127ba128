#include "base/scanner.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace tcsexam {
namespace {

constexpr std::string_view kBlanks = " \t\r\v\f";

// The zero of every run of ten decimal digits outside ASCII, as of Unicode 14.
constexpr char32_t kUnicodeZeros[] = {
    0x660,   0x6f0,   0x7c0,   0x966,   0x9e6,   0xa66,   0xae6,   0xb66,   0xbe6,   0xc66,
    0xce6,   0xd66,   0xde6,   0xe50,   0xed0,   0xf20,   0x1040,  0x1090,  0x17e0,  0x1810,
    0x1946,  0x19d0,  0x1a80,  0x1a90,  0x1b50,  0x1bb0,  0x1c40,  0x1c50,  0xa620,  0xa8d0,
    0xa900,  0xa9d0,  0xa9f0,  0xaa50,  0xabf0,  0xff10,  0x104a0, 0x10d30, 0x11066, 0x110f0,
    0x11136, 0x111d0, 0x112f0, 0x11450, 0x114d0, 0x11650, 0x116c0, 0x11730, 0x118e0, 0x11950,
    0x11c50, 0x11d50, 0x11da0, 0x16a60, 0x16ac0, 0x16b50, 0x1d7ce, 0x1d7d8, 0x1d7e2, 0x1d7ec,
    0x1d7f6, 0x1e140, 0x1e2f0, 0x1e950, 0x1fbf0};

// Removes one decimal digit of any script from the front of UTF-8 text.
std::optional<int> take_digit(std::string_view& text) {
  constexpr char32_t kLeastOfLength[] = {0, 0, 0x80, 0x800, 0x10000};
  if (text.empty()) return std::nullopt;
  const auto lead = static_cast<uint8_t>(text.front());
  if (lead >= '0' && lead <= '9') {
    text.remove_prefix(1);
    return lead - '0';
  }
  const size_t length = std::countl_one(lead);
  if (length < 2 || length > 4 || length > text.size()) return std::nullopt;
  char32_t code = lead & (0x7f >> length);
  for (const uint8_t byte : text.substr(1, length - 1)) {
    if ((byte & 0xc0) != 0x80) return std::nullopt;
    code = code << 6 | (byte & 0x3f);
  }
  if (code < kLeastOfLength[length]) return std::nullopt;
  text.remove_prefix(length);
  for (const char32_t zero : kUnicodeZeros) {
    if (code >= zero && code < zero + 10) return code - zero;
  }
  return std::nullopt;
}

// What a spreadsheet or a program may have done to a file, if the token shows it.
std::string_view likely_cause(std::string_view token) {
  const auto has = [&](std::string_view part) { return token.find(part) != token.npos; };
  if (starts_with_error_cell(token) || has("###")) return "; that is a spreadsheet's error cell";
  if (token.starts_with('"')) return "; this format has no quotes";
  if (token.starts_with('[') || token.starts_with('(')) return "; this format has no brackets";
  if (has(",") || has(";")) {
    return "; this format has blanks between numbers, and no comma or semicolon in or after one";
  }
  if (has("\u00a0") || has("\u202f")) return "; that has a no-break space";
  if (has("\u2212") || has("\u2013")) return "; write a minus sign as '-'";
  return parse_whole_real(token) && !parse_integer(token) ? "; write it with digits alone" : "";
}

}  // namespace

std::optional<Int128> parse_integer(std::string_view token) {
  constexpr Int128 kSaturated = Int128{1} << 100;
  int64_t plain;
  const auto [stop, error] = std::from_chars(token.data(), token.data() + token.size(), plain);
  if (error == std::errc() && stop == token.data() + token.size()) return plain;

  const bool negative = token.starts_with('-');
  if (negative || token.starts_with('+')) token.remove_prefix(1);
  Int128 magnitude = 0;
  while (true) {
    const std::optional<int> digit = take_digit(token);
    if (!digit) return std::nullopt;
    magnitude = std::min(magnitude * 10 + *digit, kSaturated);
    if (token.empty()) return negative ? -magnitude : magnitude;
    if (token.starts_with('_')) token.remove_prefix(1);
  }
}

std::optional<double> parse_real(std::string_view token) {
  if (token.starts_with('+') && !token.starts_with("+-")) token.remove_prefix(1);
  double value;
  const auto [stop, error] = std::from_chars(token.data(), token.data() + token.size(), value);
  if (error != std::errc() || stop != token.data() + token.size()) return std::nullopt;
  return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

bool starts_with_error_cell(std::string_view text) {
  constexpr std::string_view kErrors[] = {"#REF!",  "#N/A",   "#VALUE!", "#DIV/0!", "#NUM!",
                                          "#NAME?", "#NULL!", "#SPILL!", "#CALC!",  "#ERROR!"};
  return std::ranges::any_of(kErrors,
                             [&](std::string_view cell) { return text.starts_with(cell); });
}

std::optional<Int128> parse_whole_real(std::string_view token) {
  constexpr int kMaxExponent = 30;
  const size_t mark = token.find_first_of("eE");
  const auto exponent = mark == token.npos ? 0 : parse_integer(token.substr(mark + 1));
  if (!exponent || *exponent < 0 || *exponent > kMaxExponent) return std::nullopt;
  token = token.substr(0, mark);
  const size_t point = std::min(token.find('.'), token.size());
  std::string places(token.substr(std::min(point + 1, token.size())));
  const auto shift = static_cast<size_t>(*exponent);
  if (point == 0 || places.find_first_not_of('0', shift) != places.npos) return std::nullopt;
  places.resize(shift, '0');
  return parse_integer(std::string(token.substr(0, point)) + places);
}

Scanner::Scanner(const Text& text, Layout layout, std::string_view separators)
    : text_(text), cursor_(text.bytes().data()), end_(cursor_ + text.bytes().size()) {
  for (const uint8_t byte : kBlanks) kinds_[byte] = kBlank;
  for (const uint8_t byte : separators) kinds_[byte] = kBlank;
  set_layout(layout);
}

std::string_view Scanner::skip_line() {
  std::string_view line = rest().substr(0, rest().find('\n'));
  cursor_ += line.size();
  cursor_ += cursor_ != end_;
  line.remove_prefix(std::min(line.find_first_not_of(kBlanks), line.size()));
  return line.substr(0, line.find_last_not_of(kBlanks) + 1);
}

std::string_view Scanner::peek_token() {
  skip_blanks();
  const char* stop = cursor_;
  while (stop != end_ && kind_at(stop) == kToken) ++stop;
  return {cursor_, stop};
}

std::string_view Scanner::word(const char* what) {
  const std::string_view token = peek_token();
  if (token.empty()) fail_wanting(what);
  cursor_ += token.size();
  return token;
}

bool Scanner::accept(std::string_view token) {
  if (peek_token() != token) return false;
  cursor_ += token.size();
  return true;
}

void Scanner::expect(std::string_view token) {
  if (!accept(token)) fail_wanting(quote(token));
}

int64_t Scanner::unusual_integer(const char* what, int64_t least, int64_t most) {
  const std::string_view token = peek_token();
  if (token.empty()) fail_wanting(what);
  std::optional<Int128> value = parse_integer(token);
  if (!value && allows_points_) value = parse_whole_real(token);
  if (!value) fail_wanting(concat(what, " (an integer)"));
  if (*value < least || *value > most) {
    fail_wanting(least == most ? concat(what, " (", least, ")")
                               : concat(what, " (", least, " to ", most, ")"));
  }
  cursor_ += token.size();
  return static_cast<int64_t>(*value);
}

// Up to 15 digits and a power of ten are exact doubles, so their quotient is correctly rounded.
double Scanner::real(const char* what) {
  constexpr int kMaxExactDigits = 15;
  static constexpr int64_t kPowersOfTen[] = {1,       10,        100,        1'000,      10'000,
                                             100'000, 1'000'000, 10'000'000, 100'000'000};
  skip_blanks();
  const bool negative = *cursor_ == '-';
  const char* next = cursor_ + negative;
  const int whole_length = count_digits(load_digits(next));
  if (whole_length == 0) return unusual_real(what);
  int64_t digits = value_of_digits(load_digits(next), whole_length);
  next += whole_length;

  const int places = *next == '.' ? count_digits(load_digits(next + 1)) : 0;
  if (places > 0) {
    digits = digits * kPowersOfTen[places] + value_of_digits(load_digits(next + 1), places);
    next += 1 + places;
  }
  if (kind_at(next) == kToken || whole_length + places > kMaxExactDigits) return unusual_real(what);
  cursor_ = next;
  const double magnitude = static_cast<double>(digits) / static_cast<double>(kPowersOfTen[places]);
  return negative ? -magnitude : magnitude;
}

double Scanner::unusual_real(const char* what) {
  const std::string_view token = peek_token();
  const std::optional<double> value = parse_real(token);
  if (!value) fail_wanting(concat(what, " (a finite number)"));
  cursor_ += token.size();
  return *value;
}

void Scanner::fail_wanting(std::string_view wanted) {
  const std::string_view token = peek_token();
  if (!token.empty()) fail("found ", quote(token), ", wanted ", wanted, likely_cause(token));
  if (cursor_ != end_) fail("found the end of the line, wanted ", wanted);
  // The last line end does not begin another line.
  const bool after_line_end = text_.bytes().ends_with('\n');
  fail_at(cursor_ - after_line_end, "found the end of the file, wanted ", wanted);
}

}  // namespace tcsexam
