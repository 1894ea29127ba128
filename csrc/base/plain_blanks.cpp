#include "base/plain_blanks.h"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace tcsexam {
namespace {

constexpr std::string_view kLineEnds[] = {"\r\n", "\r",   "\v",     "\f",     "\x1c",
                                          "\x1d", "\x1e", "\u0085", "\u2028", "\u2029"};
constexpr std::string_view kBlanks[] = {"\x1f",   "\u00a0", "\u1680", "\u2000", "\u2001", "\u2002",
                                        "\u2003", "\u2004", "\u2005", "\u2006", "\u2007", "\u2008",
                                        "\u2009", "\u200a", "\u202f", "\u205f", "\u3000"};

// Whether no rare white space can begin with this byte. Free of branches, so that loops vectorise.
bool is_ordinary(uint8_t byte) {
  return (static_cast<int8_t>(byte) >= ' ') | (byte < '\v');
}

bool is_plain(const Text& text) {
  const std::string_view bytes = text.bytes();
  uint8_t plain = 1;
  for (const char& byte : bytes) {
    const char next = (&byte)[1];  // The padding follows the last byte.
    plain &= is_ordinary(byte) | ((byte == '\r') & (next == '\n'));
  }
  return plain;
}

bool remove_any(std::string_view& rest, std::span<const std::string_view> prefixes) {
  for (const std::string_view prefix : prefixes) {
    if (rest.front() == prefix.front() && rest.starts_with(prefix)) {
      rest.remove_prefix(prefix.size());
      return true;
    }
  }
  return false;
}

char take_plain_byte(std::string_view& rest) {
  const char byte = rest.front();
  if (!is_ordinary(byte)) {
    if (remove_any(rest, kLineEnds)) return '\n';
    if (remove_any(rest, kBlanks)) return ' ';
  }
  rest.remove_prefix(1);
  return byte;
}

}  // namespace

PlainBlanks::PlainBlanks(const Text& original) : original_(original) {
  if (is_plain(original)) return;
  std::string content;
  content.reserve(original.bytes().size());
  for (std::string_view rest = original.bytes(); !rest.empty();) content += take_plain_byte(rest);
  rewritten_.emplace(original.name(), content);
}

}  // namespace tcsexam
