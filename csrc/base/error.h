// The three ways in which native work ends early, and the text of their messages.
#pragma once

#include <concepts>
#include <stdexcept>
#include <string>
#include <string_view>

namespace tcsexam {

__extension__ using Int128 = __int128;

// The input is malformed or wrong. The caller knows whose input it was, and so whose fault.
struct Rejection : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A budget or a limit ran out before there was a verdict. The message names it.
struct Undecided : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The caller withdrew the request.
struct Cancelled : std::runtime_error {
  Cancelled() : std::runtime_error("cancelled") {}
};

std::string to_text(Int128 value);
std::string to_text(double value);
inline std::string to_text(std::integral auto value) {
  return to_text(Int128{value});
}
inline std::string to_text(char letter) {
  return std::string(1, letter);
}
inline std::string_view to_text(std::string_view text) {
  return text;
}

// Joins texts and numbers into a message.
template <typename... Parts>
[[gnu::cold]] std::string concat(const Parts&... parts) {
  std::string message;
  (message.append(to_text(parts)), ...);
  return message;
}

template <typename... Parts>
[[noreturn, gnu::cold]] void reject(const Parts&... parts) {
  throw Rejection(concat(parts...));
}

// Untrusted bytes made fit for a message: in quotes, shortened, printable ASCII only.
std::string quote(std::string_view bytes);

}  // namespace tcsexam
