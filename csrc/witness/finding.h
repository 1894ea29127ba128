// What a family's grader says of one witness, before it becomes a verdict.
#pragma once

#include <charconv>
#include <string>
#include <vector>

#include "base/error.h"
#include "witness/violations.h"

namespace tcsexam {

enum class Outcome {
  kUndecided,
  kAccepted,
  kRejected,
  kDeferred,  // The rest needs big integers, and so the interpreter.
  kFailed,    // A kernel caught itself in an error.
};

struct Finding {
  Outcome outcome = Outcome::kUndecided;
  Int128 value = 0;
  Int128 denominator = 1;
  int64_t facts[2] = {};  // Further measurements, which each family names.
  Violations violations;
  std::vector<Pair> doubtful;  // Pairs that fixed-width arithmetic could not decide.
  std::string reason;

  // Does nothing once there is a violation, so that no grader can accept by oversight.
  void accept(Int128 reached, int64_t first_fact = 0, int64_t second_fact = 0) {
    if (violations.count != 0) return;
    outcome = Outcome::kAccepted;
    value = reached;
    facts[0] = first_fact;
    facts[1] = second_fact;
  }
  void defer() { outcome = Outcome::kDeferred; }

  // Whether the latest kernel was the first to find a violation.
  bool needs_reason() const { return violations.count != 0 && outcome != Outcome::kRejected; }

  template <typename... Parts>
  void reject(const Parts&... parts) {
    constexpr size_t kUsualLength = 112;
    outcome = Outcome::kRejected;
    violations.count = std::max<uint64_t>(violations.count, 1);
    reason.clear();
    reason.reserve(kUsualLength);
    (append(parts), ...);
  }
  template <typename... Parts>
  void give_up(const Parts&... parts) {
    outcome = Outcome::kUndecided;
    reason.clear();
    (append(parts), ...);
  }

 private:
  void append(std::string_view text) { reason.append(text); }
  void append(double number) { reason.append(to_text(number)); }
  void append(Int128 number) { reason.append(to_text(number)); }
  void append(std::integral auto number) {
    char digits[24];
    reason.append(digits, std::to_chars(digits, digits + sizeof digits, number).ptr);
  }
  void append(const std::vector<int64_t>& numbers);
};

}  // namespace tcsexam
