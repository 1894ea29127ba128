#include "proof/definitions.h"

#include <algorithm>
#include <limits>
#include <numeric>

namespace tcsexam::proof {
namespace {

int32_t with_sign_of(int32_t literal, int32_t value) {
  return literal < 0 ? -value : value;
}

}  // namespace

Definitions::Definitions(const Aig& a, const Aig& b) : definitions_(1 + a.first_gate()) {
  for (const Aig* circuit : {&a, &b}) {
    const auto shift = static_cast<int32_t>(definitions_.size() - circuit->first_gate());
    const auto numbered = [&](Literal literal) {
      const auto node = static_cast<int32_t>(node_of(literal));
      const int32_t variable = node + (node_of(literal) < circuit->first_gate() ? 1 : shift);
      return is_negated(literal) ? -variable : variable;
    };
    for (const Gate& gate : circuit->gates) {
      definitions_.push_back({Definition::kAnd, 2, {numbered(gate.left), numbered(gate.right)}});
    }
  }
  definitions_.resize(definitions_.size() + a.outputs.size());
  parents_.resize(definitions_.size());
  std::iota(parents_.begin(), parents_.end(), 0);
}

int32_t Definitions::literal(int64_t number) const {
  demand(number != 0 && std::abs(number) <= num_variables(), "it names an unknown variable");
  return static_cast<int32_t>(number);
}

void Definitions::add(const Definition& definition) {
  demand(num_variables() < std::numeric_limits<int32_t>::max() / 2, "there are too many variables");
  definitions_.push_back(definition);
  parents_.push_back(num_variables());
}

int32_t Definitions::class_of(int32_t literal) {
  const auto parent = [&](int32_t each) { return with_sign_of(each, parents_[std::abs(each)]); };
  while (parent(literal) != literal) {
    parents_[std::abs(literal)] = parent(parents_[std::abs(literal)]);
    literal = parent(literal);
  }
  return literal;
}

void Definitions::join(int32_t x, int32_t y) {
  int32_t low = class_of(x), high = class_of(y);
  if (std::abs(low) > std::abs(high)) std::swap(low, high);
  if (std::abs(low) != std::abs(high)) parents_[std::abs(high)] = with_sign_of(high, low);
}

Cone Definitions::cone(std::span<const int32_t> pairs, std::span<const int32_t> cut,
                       std::span<const Definition> gates) {
  demand(pairs.size() % 2 == 0, "its literals do not form pairs");
  places_.resize(definitions_.size());
  std::vector<int32_t> placed;
  const auto place = [&](int32_t variable) {
    demand(variable > 0 && places_[variable] == 0, "a variable is negative, or comes twice");
    placed.push_back(variable);
    places_[variable] = static_cast<int32_t>(placed.size());
  };
  const auto moved = [&](int32_t literal) {
    demand(places_[std::abs(literal)] != 0, "a gate reads a variable that is not in the cut");
    return with_sign_of(literal, places_[std::abs(literal)]);
  };
  Cone cone{static_cast<int32_t>(cut.size()), {}, {}};
  const auto add_gate = [&](int32_t variable, Definition gate) {
    for (int32_t& leaf : std::span(gate.literals).first(gate.size)) leaf = moved(leaf);
    cone.gates.push_back(gate);
    place(variable);
  };
  place(kFalseVariable);
  for (const int32_t variable : cut) place(variable);
  for (const Definition& gate : gates) add_gate(gate.literals[2], gate);

  std::vector<int32_t> stack(pairs.rbegin(), pairs.rend());
  while (gates.empty() && !stack.empty()) {
    const int32_t variable = std::abs(stack.back());
    const Definition& gate = of(variable);
    const auto leaves = gate.leaves();
    const auto open = std::ranges::find(leaves, 0, [&](int32_t x) { return places_[std::abs(x)]; });
    if (places_[variable] != 0) {
      stack.pop_back();
    } else if (open != leaves.end()) {
      stack.push_back(*open);
    } else {
      demand(gate.kind != Definition::kNone, "a path from its pairs passes by the cut");
      add_gate(variable, gate);
    }
  }
  for (const int32_t literal : pairs) cone.pairs.push_back(moved(literal));
  for (const int32_t variable : placed) places_[variable] = 0;
  return cone;
}

}  // namespace tcsexam::proof
