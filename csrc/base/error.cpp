#include "base/error.h"

#include <algorithm>
#include <charconv>

namespace tcsexam {

std::string to_text(Int128 value) {
  const bool negative = value < 0;
  std::string text;
  do {
    const int digit = static_cast<int>(value % 10);
    text += static_cast<char>('0' + (negative ? -digit : digit));
    value /= 10;
  } while (value != 0);
  if (negative) text += '-';
  std::reverse(text.begin(), text.end());
  return text;
}

std::string to_text(double value) {
  char buffer[32];
  return {buffer, std::to_chars(buffer, buffer + sizeof buffer, value).ptr};
}

std::string quote(std::string_view bytes) {
  constexpr size_t kShownBytes = 40;
  constexpr std::string_view kHex = "0123456789abcdef";
  std::string text = "'";
  for (const unsigned char byte : bytes.substr(0, kShownBytes)) {
    if (byte >= ' ' && byte <= '~') {
      text += static_cast<char>(byte);
    } else {
      text += {'\\', 'x', kHex[byte >> 4], kHex[byte & 15]};
    }
  }
  text += bytes.size() > kShownBytes ? "...'" : "'";
  if (bytes.substr(0, kShownBytes).find('\0') != bytes.npos) {
    text += " (a zero byte is not text; save UTF-16 or UTF-32 as UTF-8)";
  }
  return text;
}

}  // namespace tcsexam
