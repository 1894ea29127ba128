#include "proof/words.h"

#include <algorithm>
#include <bitset>
#include <map>
#include <unordered_map>
#include <utility>

#include "base/error.h"

namespace tcsexam::proof {
namespace {

constexpr int kBits = 512;
constexpr size_t kMaxCellsHeld = size_t{1} << 28;  // Of four bytes, in all terms together.
constexpr size_t kCellsPerTerm = 40;
constexpr size_t kTermsPerPoll = 1 << 14;

enum Command { kBit = 1, kExpand, kAdder, kDisjoint };

using Number = std::array<uint32_t, kBits / 32>;
using Product = std::vector<int32_t>;  // Ascending places among the variables.
using Terms = std::map<Product, Number>;

// In two's complement, so that a negative factor needs no care.
void add_multiple(Number& sum, const Number& number, int factor) {
  int64_t carry = 0;
  for (size_t at = 0; at < sum.size(); ++at, carry >>= 32) {
    carry += sum[at] + int64_t{number[at]} * factor;
    sum[at] = static_cast<uint32_t>(carry);
  }
}

// A multiple of the product of some literals.
struct Summand {
  int factor;
  std::vector<int32_t> literals;
};

std::vector<Summand> polynomial_of(const Definition& gate) {
  const auto [x, y, z] = gate.literals;
  switch (gate.kind) {
    case Definition::kAnd:
      return {{1, {x, y}}};
    case Definition::kMajority:
      return {{1, {x, y}}, {1, {x, z}}, {1, {y, z}}, {-2, {x, y, z}}};
    case Definition::kXor:
      if (gate.size == 2) return {{1, {x}}, {1, {y}}, {-2, {x, y}}};
      return {{1, {x}},     {1, {y}},     {1, {z}},      {-2, {x, y}},
              {-2, {x, z}}, {-2, {y, z}}, {4, {x, y, z}}};
    case Definition::kNone:
      break;
  }
  throw WrongStep{"it expands a variable that has no definition"};
}

// The leaves of a carry add up to twice the carry, and their exclusive-or. That is the sum or its
// complement.
std::vector<Summand> sum_by_carry(const Definition& sum, const Definition& carry, int32_t literal) {
  const auto variable = [](int32_t leaf) { return std::abs(leaf); };
  const bool is_carry = carry.kind == Definition::kAnd || carry.kind == Definition::kMajority;
  demand(sum.kind == Definition::kXor && is_carry && literal > 0 &&
             std::ranges::is_permutation(sum.leaves(), carry.leaves(), {}, variable, variable),
         "a sum and a carry form no adder");
  int sign = 1;
  for (int32_t at = 0; at < sum.size; ++at) {
    if ((sum.literals[at] < 0) != (carry.literals[at] < 0)) sign = -sign;
  }
  std::vector<Summand> summands{{sign < 0, {}}, {-2 * sign, {literal}}};
  for (const int32_t leaf : carry.leaves()) summands.push_back({sign, {leaf}});
  return summands;
}

class WordChecker {
 public:
  WordChecker(Definitions& definitions, std::span<const int32_t> variables, const Control& control)
      : definitions_(definitions), control_(control), terms_(variables.size() + 1) {
    for (const int32_t variable : variables) {
      places_.try_emplace(variable, static_cast<int32_t>(places_.size()) + 1);
    }
  }

  std::vector<int32_t> check(std::span<const int64_t> script) {
    const auto next = [&] {
      demand(!script.empty(), "its script ends within a command");
      return std::exchange(script, script.subspan(1)).front();
    };
    const auto literal = [&] { return definitions_.literal(next()); };
    std::vector<int32_t> pairs;
    while (!script.empty()) {
      const int64_t command = next();
      const int32_t first = literal();
      const Definition& gate = definitions_.of(first);
      if (command == kBit) {
        pairs.insert(pairs.end(), {first, literal()});
        add_bit(first, pairs.back(), next());
      } else if (command == kExpand) {
        replace(first, polynomial_of(gate));
      } else if (command == kAdder) {
        const int32_t carry = literal();
        replace(first, sum_by_carry(gate, definitions_.of(carry), carry));
      } else {
        demand(command == kDisjoint, "its script has an unknown command");
        replace(first, and_without_product(gate, literal()));
      }
    }
    demand(cells_held_ == 0, "its polynomial does not end as zero");
    return pairs;
  }

 private:
  // The weight is 2^(|position| - 1), with the sign of the position.
  void add_bit(int32_t x, int32_t y, int64_t position) {
    const int64_t exponent = std::abs(position) - 1;
    demand(exponent >= 0 && exponent < kBits && !is_used_[exponent],
           "a weight is wrong or repeated");
    is_used_[exponent] = true;
    Number weight{};
    weight[exponent / 32] = uint32_t{1} << exponent % 32;
    add({}, weight, position < 0 ? -1 : 1, {&x, 1});
    add({}, weight, position < 0 ? 1 : -1, {&y, 1});
  }

  // If x and y are never both false, then x * y = x + y - 1.
  std::vector<Summand> and_without_product(const Definition& gate, int32_t neither) {
    const Definition& other = definitions_.of(neither);
    const std::array negated{-gate.literals[0], -gate.literals[1]};
    demand(gate.kind == Definition::kAnd && other.kind == Definition::kAnd && neither > 0 &&
               std::ranges::is_permutation(other.leaves(), negated) &&
               definitions_.class_of(neither) == kFalseVariable,
           "the leaves of a gate may both be false");
    return {{1, {gate.literals[0]}}, {1, {gate.literals[1]}}, {-1, {}}};
  }

  int32_t place_of(int32_t variable) const {
    const auto entry = places_.find(variable);
    demand(entry != places_.end(), "its script needs a variable that it does not list");
    return entry->second;
  }

  void replace(int32_t variable, const std::vector<Summand>& summands) {
    const Terms terms = std::exchange(terms_[place_of(variable)], {});
    for (const auto& [product, coefficient] : terms) {
      cells_held_ -= kCellsPerTerm + product.size();
      const Product rest(product.begin() + 1, product.end());
      for (const auto& [factor, literals] : summands) add(rest, coefficient, factor, literals);
    }
  }

  // A negative literal is 1 less its variable.
  void add(Product product, const Number& coefficient, int factor,
           std::span<const int32_t> literals) {
    for (; !literals.empty(); literals = literals.subspan(1)) {
      if (literals[0] < 0) {
        add(product, coefficient, factor, literals.subspan(1));
        factor = -factor;
      }
      const int32_t place = place_of(std::abs(literals[0]));
      const auto at = std::ranges::lower_bound(product, place);
      if (at == product.end() || *at != place) product.insert(at, place);
    }
    if (++num_added_ % kTermsPerPoll == 0) control_.poll();
    const size_t cells = kCellsPerTerm + product.size();
    Terms& terms = terms_[product.empty() ? 0 : product[0]];
    const auto [entry, is_new] = terms.try_emplace(std::move(product));
    if (is_new) cells_held_ += cells;
    add_multiple(entry->second, coefficient, factor);
    if (entry->second == Number{}) {
      terms.erase(entry);
      cells_held_ -= cells;
    }
    if (cells_held_ > kMaxCellsHeld) throw Undecided("a polynomial of the proof is too large");
  }

  Definitions& definitions_;
  const Control& control_;
  std::unordered_map<int32_t, int32_t> places_;
  std::vector<Terms> terms_;  // By their first place, and the constant under 0.
  std::bitset<kBits> is_used_;
  size_t cells_held_ = 0;
  size_t num_added_ = 0;
};

}  // namespace

std::vector<int32_t> check_word(Definitions& definitions, std::span<const int32_t> variables,
                                std::span<const int64_t> script, const Control& control) {
  return WordChecker(definitions, variables, control).check(script);
}

}  // namespace tcsexam::proof
