// Between the numbers that files give to variables and the places that they have in tables.
//
// A number that the formula's size can justify is its own place. Larger ones take the next free
// places, so that no table is sized by a number alone.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace tcsexam::qbf {

// Twice the variable's place, plus 1 if it is negated.
using Literal = uint32_t;
constexpr Literal kNoLiteral = 0;

inline Literal negation(Literal literal) {
  return literal ^ 1;
}

class Numbering {
 public:
  static constexpr int64_t kMaxNumber = 1 << 30;

  explicit Numbering(size_t formula_bytes);

  // For each literal of the formula. Zero gives kNoLiteral.
  Literal add(int64_t number) {
    const auto variable = static_cast<uint32_t>(std::abs(number));
    last_number_ = std::max(last_number_, variable);
    return 2 * (variable <= last_near_ ? variable : add_far(variable)) + (number < 0);
  }

  // The rest is for use once all are added.
  uint32_t last_number() const { return last_number_; }
  uint32_t last_place() const { return std::min(last_number_, last_near_) + far_numbers_.size(); }

  // Numbers beyond the last follow the last place. A large one that the formula skips has no
  // place, and gives kNoLiteral.
  Literal find(int64_t number) const {
    const auto variable = static_cast<uint32_t>(std::abs(number));
    return variable <= last_near_ ? 2 * variable + (number < 0) : find_far(variable, number < 0);
  }

  int64_t number_of(Literal literal) const;
  uint32_t variable_of(Literal literal) const { return std::abs(number_of(literal)); }
  // The first few literals in parentheses, for a message.
  std::string describe(std::span<const Literal> literals) const;

 private:
  uint32_t add_far(uint32_t variable);
  Literal find_far(uint32_t variable, bool negated) const;

  const uint32_t last_near_;
  uint32_t last_number_ = 0;
  std::map<uint32_t, uint32_t> far_places_;
  std::vector<uint32_t> far_numbers_;
};

}  // namespace tcsexam::qbf
