#include "grading/grader.h"

#include "base/scanner.h"

namespace tcsexam {

Outcome& Outcome::remark(std::string_view text) {
  if (!text.empty()) reason.append(reason.empty() ? "" : "; ").append(text);
  return *this;
}

Outcome& Outcome::compare_with_stated(std::string_view stated) {
  const std::optional<Int128> whole = parse_whole_real(stated);
  if (whole == std::get<Int128>(value) || !parse_real(stated)) return *this;
  constexpr size_t kShownBytes = 40;
  return remark(
      concat("the file states ", stated.substr(0, kShownBytes), ", which is not its cost"));
}

std::map<std::string, Loader>& loaders() {
  static std::map<std::string, Loader> by_name;
  return by_name;
}

}  // namespace tcsexam
