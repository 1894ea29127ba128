// A cover of up to six fan-ins, as in a look-up table, goes through its truth table and is split on
// one fan-in at a time. As a sum of products, a six-input XOR would take 191 gates instead of 15,
// and every check of the circuit would pay for them. Wider covers do become sums of products.
#include "circuit/cover.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>

namespace tcsexam {

Literal add_and(Aig& aig, Literal left, Literal right) {
  const auto [smaller, larger] = std::minmax(left, right);
  if (smaller == kFalse) return kFalse;
  if (smaller == kTrue) return larger;
  aig.gates.push_back({left, right});
  return literal_of(aig.num_nodes() - 1);
}

Literal add_or(Aig& aig, Literal left, Literal right) {
  return add_and(aig, left ^ 1, right ^ 1) ^ 1;
}

namespace {

Literal add_sum_of_products(Aig& aig, std::span<const Literal> fan_ins,
                            std::span<const std::string_view> cubes) {
  Literal sum = kFalse;
  for (const std::string_view cube : cubes) {
    Literal product = kTrue;
    for (size_t column = 0; column < cube.size(); ++column) {
      if (cube[column] == '-') continue;
      product = add_and(aig, product, fan_ins[column] ^ (cube[column] == '0'));
    }
    sum = add_or(aig, sum, product);
  }
  return sum;
}

WordTable table_of(std::span<const std::string_view> cubes) {
  WordTable sum = 0;
  for (const std::string_view cube : cubes) {
    WordTable product = kAllOnes;
    for (size_t column = 0; column < cube.size(); ++column) {
      if (cube[column] == '1') product &= kWordInputs[column];
      if (cube[column] == '0') product &= ~kWordInputs[column];
    }
    sum |= product;
  }
  return sum;
}

int support_size(WordTable table) {
  int size = 0;
  for (uint32_t input = 0; input < kNumWordInputs; ++input) {
    const Cofactors parts(table, input);
    size += parts.low != parts.high;
  }
  return size;
}

// The input that leaves the least to build. Opposite cofactors are built only once.
uint32_t best_split(WordTable table) {
  uint32_t best = 0;
  int least = std::numeric_limits<int>::max();
  for (uint32_t input = 0; input < kNumWordInputs; ++input) {
    const auto [low, high] = Cofactors(table, input);
    if (low == high) continue;
    const int left = support_size(low) + (low == ~high ? 0 : support_size(high));
    if (left < least) {
      least = left;
      best = input;
    }
  }
  return best;
}

class TableBuilder {
 public:
  TableBuilder(Aig& aig, std::span<const Literal> fan_ins) : aig_(aig), fan_ins_(fan_ins) {}

  // Each level of the recursion removes an input.
  Literal build(WordTable table) {
    if (table & 1) return build(~table) ^ 1;
    if (table == 0) return kFalse;
    const auto [entry, is_new] = built_.try_emplace(table);
    if (is_new) entry->second = split(table);
    return entry->second;
  }

 private:
  Literal split(WordTable table) {
    const uint32_t input = best_split(table);
    const auto [low, high] = Cofactors(table, input);
    const Literal if_false = build(low);
    const Literal if_true = build(high);
    const Literal select = fan_ins_[input];
    // A cofactor that implies the other holds whatever the input is.
    const Literal one = (low & ~high) == 0 ? if_false : add_and(aig_, select ^ 1, if_false);
    const Literal other = (high & ~low) == 0 ? if_true : add_and(aig_, select, if_true);
    return add_or(aig_, one, other);
  }

  Aig& aig_;
  std::span<const Literal> fan_ins_;
  std::map<WordTable, Literal> built_;
};

}  // namespace

Literal add_table(Aig& aig, std::span<const Literal> fan_ins, WordTable table) {
  return TableBuilder(aig, fan_ins).build(table);
}

Literal add_cover(Aig& aig, std::span<const Literal> fan_ins,
                  std::span<const std::string_view> cubes) {
  if (fan_ins.size() > kNumWordInputs) return add_sum_of_products(aig, fan_ins, cubes);
  return add_table(aig, fan_ins, table_of(cubes));
}

}  // namespace tcsexam
