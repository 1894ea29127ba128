// Classes of ASCII bytes, independent of the locale.
#pragma once

namespace tcsexam {

constexpr bool is_digit(char byte) {
  return byte >= '0' && byte <= '9';
}

constexpr bool is_letter(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

// Line ends included.
constexpr bool is_blank(char byte) {
  return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

// What an identifier is made of.
constexpr bool is_name_letter(char byte) {
  return is_digit(byte) || is_letter(byte) || byte == '_';
}

}  // namespace tcsexam
