#include "qbf/numbering.h"

#include "base/error.h"

namespace tcsexam::qbf {
namespace {

// Preprocessing leaves gaps, and a small formula with them should not pay for a search.
constexpr size_t kSpareNumbers = 1 << 16;
constexpr size_t kLeastBytesPerVariable = 2;

}  // namespace

Numbering::Numbering(size_t formula_bytes)
    : last_near_(
          std::min<size_t>(kSpareNumbers + formula_bytes / kLeastBytesPerVariable, kMaxNumber)) {}

uint32_t Numbering::add_far(uint32_t variable) {
  const auto [entry, is_new] =
      far_places_.try_emplace(variable, last_near_ + 1 + far_numbers_.size());
  if (is_new) far_numbers_.push_back(variable);
  return entry->second;
}

Literal Numbering::find_far(uint32_t variable, bool negated) const {
  if (variable > last_number_) return 2 * (last_place() + variable - last_number_) + negated;
  const auto entry = far_places_.find(variable);
  return entry == far_places_.end() ? kNoLiteral : 2 * entry->second + negated;
}

int64_t Numbering::number_of(Literal literal) const {
  int64_t variable = literal / 2;
  if (variable > last_place()) {
    variable += last_number_ - last_place();
  } else if (variable > last_near_) {
    variable = far_numbers_[variable - last_near_ - 1];
  }
  return literal % 2 ? -variable : variable;
}

std::string Numbering::describe(std::span<const Literal> literals) const {
  constexpr size_t kShown = 12;
  std::string text = "(";
  for (const Literal literal : literals.first(std::min(literals.size(), kShown))) {
    text += concat(text.size() > 1 ? " " : "", number_of(literal));
  }
  return text + (literals.size() > kShown ? " ...)" : ")");
}

}  // namespace tcsexam::qbf
