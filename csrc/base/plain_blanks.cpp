#include "base/plain_blanks.h"

#include <cstdint>
#include <string>
#include <string_view>

namespace tcsexam {
namespace {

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

// What replaces a character, or 0 if it is no white space.
char replacement_for(char32_t code) {
  if ((code >= '\v' && code <= '\r') || (code >= 0x1c && code <= 0x1e)) return '\n';
  if (code == 0x85 || code == 0x2028 || code == 0x2029) return '\n';
  if (code == 0x1f || code == 0xa0 || code == 0x1680) return ' ';
  if (code >= 0x2000 && code <= 0x200a) return ' ';
  return code == 0x202f || code == 0x205f || code == 0x3000 ? ' ' : 0;
}

struct Character {
  char32_t code;
  size_t num_bytes;
};

// Decodes only those forms of UTF-8 that white space has. The padding lets it look ahead.
Character decode(const char* start) {
  const auto byte = [=](size_t offset) -> char32_t { return static_cast<uint8_t>(start[offset]); };
  const auto continues = [&](size_t offset) { return (byte(offset) & 0xc0) == 0x80; };
  if (byte(0) == '\r' && byte(1) == '\n') return {'\r', 2};
  if (byte(0) == 0xc2 && continues(1)) return {byte(1), 2};
  if (byte(0) >= 0xe1 && byte(0) <= 0xe3 && continues(1) && continues(2)) {
    return {(byte(0) & 0x0f) << 12 | (byte(1) & 0x3f) << 6 | (byte(2) & 0x3f), 3};
  }
  return {byte(0) < 0x80 ? byte(0) : 0, 1};
}

char take_plain_byte(std::string_view& rest) {
  const char byte = rest.front();
  const Character character = decode(rest.data());
  const char replacement = replacement_for(character.code);
  rest.remove_prefix(replacement ? character.num_bytes : 1);
  return replacement ? replacement : byte;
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
