// What a proof in parts knows beside its clauses: how variables are defined, and which are equal.
//
// A definition reads only lower variables, so every model of the miter extends to the new ones.
#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <vector>

#include "base/control.h"
#include "circuit/aig.h"

namespace tcsexam::proof {

constexpr int32_t kFalseVariable = 1;

// A step is malformed or does not follow. Its checker adds the place.
struct WrongStep {
  const char* why;
};

inline void demand(bool holds, const char* why) {
  if (!holds) throw WrongStep{why};
}

struct Definition {
  enum Kind { kNone, kAnd, kMajority, kXor };

  Kind kind = kNone;
  int32_t size = 0;
  std::array<int32_t, 3> literals{};

  std::span<const int32_t> leaves() const { return std::span(literals).first(size); }

  // `value` gives that of a leaf, as anything with bitwise operators.
  template <typename Value>
  auto evaluate(Value value) const {
    const auto x = value(literals[0]), y = value(literals[1]);
    if (size == 2) return kind == kAnd ? x & y : x ^ y;
    const auto z = value(literals[2]);
    return kind == kXor ? x ^ y ^ z : (x & y) ^ (z & (x ^ y));
  }
};

// Pairs of literals, and all that they are computed from. Variable 1 is false, the free ones
// follow, and then one for each of the `gates`.
struct Cone {
  int32_t num_free = 0;
  std::vector<Definition> gates;
  std::vector<int32_t> pairs;
};

class Definitions {
 public:
  // With the variables of their miter.
  Definitions(const Aig& a, const Aig& b);

  int32_t num_variables() const { return static_cast<int32_t>(definitions_.size()) - 1; }
  const Definition& of(int32_t literal) const { return definitions_[std::abs(literal)]; }
  // The number as a literal, if it is one.
  int32_t literal(int64_t number) const;
  // Of the next variable.
  void add(const Definition& definition);

  // The same for literals that are known to be equal. That of false is kFalseVariable.
  int32_t class_of(int32_t literal);
  void join(int32_t x, int32_t y);

  // Follows the definitions from the pairs down to the `cut`. With `gates`, those take their place:
  // each has its own variable as a third literal, and reads only the cut and earlier ones.
  Cone cone(std::span<const int32_t> pairs, std::span<const int32_t> cut,
            std::span<const Definition> gates);

 private:
  std::vector<Definition> definitions_;
  std::vector<int32_t> parents_;
  std::vector<int32_t> places_;  // In the cone that is being made, or 0.
};

}  // namespace tcsexam::proof
