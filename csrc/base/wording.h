// Words in messages and in files: plurals, and comparison without regard to letter case.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/error.h"

namespace tcsexam {

// "1 edge" or "2 edges". The plural is needed only where it is more than a further s.
std::string counted(uint64_t count, std::string_view singular, std::string_view plural = {});

constexpr char to_upper(char byte) {
  return byte >= 'a' && byte <= 'z' ? byte - ('a' - 'A') : byte;
}

inline std::string to_upper(std::string_view word) {
  std::string upper(word);
  for (char& byte : upper) byte = to_upper(byte);
  return upper;
}

inline bool equal_in_any_case(std::string_view one, std::string_view other) {
  return std::ranges::equal(one, other, [](char a, char b) { return to_upper(a) == to_upper(b); });
}

}  // namespace tcsexam
