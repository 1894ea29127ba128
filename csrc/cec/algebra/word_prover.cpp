#include "cec/algebra/word_prover.h"

#include <algorithm>

#include "cec/algebra/rewriting_order.h"
#include "cec/network.h"
#include "cec/parts_log.h"

namespace tcsexam::cec {
namespace {

constexpr uint64_t kTicksPerTerm = 4;
// The top column of a word has no use for carries, so its sum is a small tree of exclusive-ors.
constexpr uint32_t kTopSumDepth = 2;
constexpr size_t kMaxLookalikes = 8;  // For each circuit.

// A multiple of a product of up to three literals.
struct Product {
  int factor;
  uint32_t size;
  std::array<Literal, 3> literals;
};

struct Expansion {
  std::array<Product, 7> products;
  uint32_t size = 0;

  void add(int factor, std::initializer_list<Literal> literals) {
    products[size] = {factor, static_cast<uint32_t>(literals.size()), {}};
    std::ranges::copy(literals, products[size++].literals.begin());
  }
};

// `is_disjoint` says of an AND that its leaves are never both false.
Expansion expansion_of(const Cell& cell, bool is_disjoint) {
  const auto [x, y, z] = cell.literals;
  Expansion expansion;
  if (is_disjoint) {
    expansion.add(1, {x});
    expansion.add(-1, {y ^ 1});
    return expansion;
  }
  const int pair_factor = cell.is_sum() ? -2 : 1;
  expansion.add(pair_factor, {x, y});
  if (cell.size == 3) {
    expansion.add(pair_factor, {x, z});
    expansion.add(pair_factor, {y, z});
    expansion.add(-2 * pair_factor, {x, y, z});
  }
  for (const Literal leaf : cell.leaves()) {
    if (cell.is_sum()) expansion.add(1, {leaf});
  }
  return expansion;
}

// Whether the sum of a group is the complement of the exclusive-or of this carry's leaves.
bool negates_sum(const Cell& carry) {
  return is_negated(carry.literals[0] ^ carry.literals[1] ^ carry.literals[2]);
}

// The sum beside a carry.
Expansion linear_expansion(const Cell& cell, uint32_t carry) {
  const int sign = negates_sum(cell) ? -1 : 1;
  Expansion expansion;
  if (sign < 0) expansion.add(1, {});
  expansion.add(-2 * sign, {literal_of(carry)});
  for (const Literal leaf : cell.leaves()) expansion.add(sign, {leaf});
  return expansion;
}

}  // namespace

WordProver::WordProver(const CellGraph& graph, const AlgebraOptions& options, size_t max_terms,
                       Meter& meter)
    : graph_(graph),
      options_(options),
      max_terms_(max_terms),
      meter_(meter),
      signatures_(graph),
      exclusion_(graph, signatures_, meter),
      sides_(sides_of(graph)),
      levels_(levels_of(graph)),
      nodes_(rewriting_order(graph, sides_, levels_)),
      variables_(graph.num_nodes()),
      polynomial_(graph.num_nodes()) {
  for (uint32_t variable = 0; variable < nodes_.size(); ++variable) {
    variables_[nodes_[variable]] = variable;
  }
  for (uint32_t node = graph.first_cell(); node < graph.num_nodes(); ++node) {
    const Block values = signatures_.of(literal_of(node));
    if (!Signatures::is_constant(values) && could_be_bit(node)) {
      lookalikes_[Signatures::key(values)].push_back(node);
    }
  }
  for (auto& [key, nodes] : lookalikes_) {
    std::ranges::stable_sort(nodes, std::greater(), [&](uint32_t node) { return levels_[node]; });
    std::array<size_t, kBothSides + 1> counts{};
    std::erase_if(nodes, [&](uint32_t node) { return ++counts[sides_[node]] > kMaxLookalikes; });
  }
}

// The deepest nodes of either circuit that look alike, the deepest in adders, and the outputs.
std::vector<LiteralPair> WordProver::likely_bits() const {
  std::vector<LiteralPair> pairs;
  for (const auto& [key, nodes] : lookalikes_) {
    for (const bool needs_adder : {false, true}) {
      const auto deepest = [&](Side side) {
        return std::ranges::find_if(nodes, [&](uint32_t node) {
          return (sides_[node] & side) && (!needs_adder || graph_.is_in_adder(node));
        });
      };
      const auto x = deepest(kSideA);
      const auto y = deepest(kSideB);
      if (x != nodes.end() && y != nodes.end() && x != y) pairs.push_back(aligned(*x, *y));
    }
  }
  for (size_t index = 0; index < graph_.outputs.size(); index += 2) {
    const Literal x = graph_.outputs[index];
    const Literal y = graph_.outputs[index + 1] ^ is_negated(x);
    if (node_of(x) == node_of(y) || std::min(node_of(x), node_of(y)) == 0) continue;
    if (could_be_bit(node_of(x)) || could_be_bit(node_of(y))) pairs.emplace_back(x & ~1u, y);
  }
  return pairs;
}

// A bit is below the top if its carry, or it as a carry, is added into another bit.
std::vector<LiteralPair> WordProver::tops() const {
  std::vector<LiteralPair> pairs = likely_bits();
  std::vector<bool> is_bit(graph_.num_nodes());
  for (const auto& [x, y] : pairs) is_bit[node_of(x)] = is_bit[node_of(y)] = true;
  std::vector<bool> is_added(graph_.num_nodes());
  for (const uint32_t node : nodes_) {
    const uint32_t carry = graph_.carry_beside(node);
    if (!graph_[node].is_sum()) continue;
    if (!is_bit[node] && !is_added[node] && !is_bit[carry] && !is_added[carry]) continue;
    for (const Literal leaf : graph_[node].leaves()) is_added[node_of(leaf)] = true;
  }
  const auto is_below_top = [&](Literal bit) {
    const uint32_t carry = graph_.carry_beside(node_of(bit));
    return carry != 0 && (is_added[carry] || (carry != node_of(bit) && is_bit[carry]));
  };
  std::erase_if(pairs, [&](LiteralPair pair) {
    return is_below_top(pair.first) && is_below_top(pair.second);
  });
  std::ranges::sort(pairs, {}, [&](LiteralPair pair) {
    return std::pair(levels_[node_of(pair.first)] + levels_[node_of(pair.second)], pair);
  });
  pairs.erase(std::ranges::unique(pairs).begin(), pairs.end());
  return pairs;
}

WordProver::Attempt WordProver::prove(LiteralPair top) {
  polynomial_.clear();
  bits_.clear();
  moves_.clear();
  num_steps_ = 0;
  used_weights_.reset();
  add_bit(top, Coefficient::power_of_two(Coefficient::kBits - 1));
  while (const std::optional<uint32_t> variable = polynomial_.lowest_variable()) {
    const uint32_t node = nodes_[*variable];
    if (node < graph_.first_cell()) break;
    if (graph_[node].is_carry()) extend_word(node);
    if (polynomial_.lowest_variable() == variable && !rewrite(node)) return {bits_};
  }
  if (!polynomial_.is_zero()) return {bits_, false, pattern_of(polynomial_.shortest_monomial())};
  if (graph_.log()) log_word();
  return {bits_, true};
}

void WordProver::log_word() {
  StepNumbers script;
  std::vector<uint32_t> used;
  const auto use = [&](Literal literal) {
    used.push_back(variables_[node_of(literal)]);
    return graph_.name(literal);
  };
  for (const auto& [kind, first, second, position] : moves_) {
    script.push_back(kind);
    script.add(use(first));
    if (kind == Move::kBit || kind == Move::kAdder) script.add(use(second));
    if (kind == Move::kBit) {
      script.push_back(position);
      continue;
    }
    const Cell& cell = graph_[node_of(first)];
    for (const Literal leaf : cell.leaves()) use(leaf);
    if (kind == Move::kDisjoint)
      script.add(exclusion_.witness(cell.literals[0] ^ 1, cell.literals[1] ^ 1));
  }
  std::ranges::sort(used);
  used.erase(std::ranges::unique(used).begin(), used.end());
  for (uint32_t& each : used) each = graph_.name(literal_of(nodes_[each]));
  std::vector<Literal> pairs;
  for (const auto& [x, y] : bits_) pairs.insert(pairs.end(), {graph_.name(x), graph_.name(y)});
  graph_.log()->by_word(pairs, used, script);
}

bool WordProver::reads_carry(uint32_t node, uint32_t depth) const {
  if (depth == 0) return false;
  return std::ranges::any_of(graph_[node].leaves(), [&](Literal leaf) {
    const Cell& cell = graph_[node_of(leaf)];
    if (cell.is_carry()) return graph_[node].is_sum() && graph_.is_in_adder(node_of(leaf));
    return graph_[node].is_sum() && reads_carry(node_of(leaf), depth - 1);
  });
}

bool WordProver::could_be_bit(uint32_t node) const {
  return graph_.is_in_adder(node) || reads_carry(node, kTopSumDepth);
}

LiteralPair WordProver::aligned(uint32_t x, uint32_t y) const {
  const bool differ = signatures_.of(literal_of(x)).at(0) != signatures_.of(literal_of(y)).at(0);
  return {literal_of(x), literal_of(y, differ)};
}

// Of the other circuit's nodes that look like this sum, the best has a carry left over as well.
uint32_t WordProver::partner_of(uint32_t sum, uint32_t valuation) const {
  const auto entry = lookalikes_.find(Signatures::key(signatures_.of(literal_of(sum))));
  if (entry == lookalikes_.end()) return 0;
  uint32_t partner = 0;
  for (const uint32_t node : entry->second) {
    if (node == sum || (sides_[node] | sides_[sum]) != kBothSides) continue;
    for (uint32_t carry = graph_.group_of(node); carry != 0; carry = graph_.next_in_group(carry)) {
      const Coefficient left_over = polynomial_.coefficient_of(monomial_of(carry));
      if (carry != node && left_over.valuation() == valuation) return node;
    }
    if (partner == 0 || graph_.is_in_adder(node) > graph_.is_in_adder(partner)) partner = node;
  }
  return partner;
}

void WordProver::add_bit(LiteralPair bit, const Coefficient& weight) {
  bits_.push_back(bit);
  const auto exponent = static_cast<int32_t>(weight.valuation());
  used_weights_[exponent] = true;
  const int32_t sign = weight == Coefficient::power_of_two(exponent) ? 1 : -1;
  if (graph_.log()) moves_.push_back({Move::kBit, bit.first, bit.second, sign * (exponent + 1)});
  add_product({}, weight, {&bit.first, 1});
  add_product({}, weight.times(-1), {&bit.second, 1});
}

void WordProver::extend_word(uint32_t carry) {
  const uint32_t sum = graph_.sum_beside(carry);
  if (sum == 0) return;
  const Coefficient left_over = polynomial_.coefficient_of(monomial_of(carry));
  const uint32_t valuation = left_over.valuation();
  if (valuation == 0 || valuation == Coefficient::kBits || used_weights_[valuation - 1]) return;
  const uint32_t partner = partner_of(sum, valuation);
  if (partner == 0) return;
  const bool is_negative = left_over != Coefficient::power_of_two(valuation);
  const int sign = is_negative != negates_sum(graph_[carry]) ? -1 : 1;
  add_bit(aligned(sum, partner), Coefficient::power_of_two(valuation - 1).times(sign));
}

// False if the polynomial has grown too much.
bool WordProver::rewrite(uint32_t node) {
  uint32_t carry = graph_[node].is_sum() ? graph_.group_of(node) : 0;
  while (carry != 0 && (carry == node || !polynomial_.leads_a_term(variables_[carry]))) {
    carry = graph_.next_in_group(carry);
  }
  const Cell& cell = graph_[node];
  const bool is_disjoint = cell.is_carry() && cell.size == 2 &&
                           exclusion_.holds(cell.literals[0] ^ 1, cell.literals[1] ^ 1);
  const Expansion expansion =
      carry != 0 ? linear_expansion(graph_[carry], carry) : expansion_of(cell, is_disjoint);
  if (graph_.log()) {
    const auto kind = carry != 0 ? Move::kAdder : is_disjoint ? Move::kDisjoint : Move::kExpand;
    moves_.push_back({kind, literal_of(node), literal_of(carry)});
  }
  const size_t allowed_terms =
      std::min(options_.first_terms + options_.terms_per_step * ++num_steps_, max_terms_);
  polynomial_.extract(variables_[node], terms_);
  for (const auto& [monomial, coefficient] : terms_) {
    const Monomial rest = monomial.without_first();
    for (const auto& [factor, size, literals] :
         std::span(expansion.products).first(expansion.size)) {
      if (!add_product(rest, coefficient.times(factor), {literals.data(), size})) return false;
    }
    if (polynomial_.num_terms() > allowed_terms) return false;
  }
  return true;
}

// False if a degree is too high.
bool WordProver::add_product(Monomial monomial, const Coefficient& coefficient,
                             std::span<const Literal> factors) {
  if (factors.empty()) {
    meter_.spend(kTicksPerTerm);
    polynomial_.add(monomial, coefficient);
    return true;
  }
  const bool negated = is_negated(factors[0]);
  if (negated && !add_product(monomial, coefficient, factors.subspan(1))) return false;
  return monomial.multiply(variables_[node_of(factors[0])]) &&
         add_product(monomial, negated ? coefficient.times(-1) : coefficient, factors.subspan(1));
}

// With only the inputs of a shortest monomial true, all other terms vanish.
Pattern WordProver::pattern_of(const Monomial& monomial) const {
  Pattern pattern;
  for (uint32_t index = 0; index < monomial.degree; ++index) {
    pattern.push_back(literal_of(nodes_[monomial.variables[index]]));
  }
  return pattern;
}

}  // namespace tcsexam::cec
