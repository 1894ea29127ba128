// The words with which solvers and traces say whether a formula is true.
#pragma once

#include <optional>
#include <string_view>

#include "base/text.h"

namespace tcsexam::qbf {

enum class Status { kMissing, kUnknown, kFalse, kTrue };

// The last line of a solver's output that starts with `s` and then TRUE, FALSE or UNKNOWN.
Status read_status(const Text& text);

// What follows the first letter of a trace's result line: SAT, UNSAT, TRUE or FALSE in any case.
std::optional<bool> parse_result(std::string_view rest);

inline const char* truth_name(bool truth) {
  return truth ? "TRUE" : "FALSE";
}

}  // namespace tcsexam::qbf
