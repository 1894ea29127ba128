// Nine variables take all their values within a row of bits, and the others count through theirs.
// A gate is computed again only when a variable below it has changed.
#include <algorithm>
#include <bit>
#include <numeric>

#include "base/threads.h"
#include "proof/cones.h"

namespace tcsexam::proof {
namespace {

constexpr int kRowVariables = 9;
constexpr int kMaxFree = 48;
constexpr int kCountedInPiece = 10;

struct Row {
  std::array<uint64_t, (1 << kRowVariables) / 64> words;

  template <typename Operation>
  Row with(const Row& other, Operation operation) const {
    Row row;
    for (size_t at = 0; at < words.size(); ++at)
      row.words[at] = operation(words[at], other.words[at]);
    return row;
  }
  Row operator&(const Row& other) const { return with(other, std::bit_and()); }
  Row operator^(const Row& other) const { return with(other, std::bit_xor()); }
  bool operator==(const Row&) const = default;

  static Row filled(bool value) {
    Row row;
    row.words.fill(value ? ~uint64_t{0} : 0);
    return row;
  }
  static Row of_variable(int index) {
    constexpr uint64_t kAll = ~uint64_t{0};
    Row row;
    for (size_t at = 0; at < row.words.size(); ++at) {
      const uint64_t within = kAll - kAll / ((uint64_t{1} << (1 << std::min(index, 5))) + 1);
      row.words[at] = index < 6 ? within : (at >> (index - 6) & 1) * kAll;
    }
    return row;
  }
};

// The free variables, those that the most gates depend on first.
std::vector<int32_t> by_influence(const Cone& cone) {
  std::vector<int32_t> order(cone.num_free);
  std::iota(order.begin(), order.end(), 2);
  if (cone.num_free <= kRowVariables) return order;
  std::vector<uint64_t> supports(2), counts(2 + cone.num_free);
  for (const int32_t variable : order) supports.push_back(uint64_t{1} << variable);
  for (const Definition& gate : cone.gates) {
    uint64_t support = 0;
    for (const int32_t leaf : gate.leaves()) support |= supports[std::abs(leaf)];
    supports.push_back(support);
    for (const int32_t variable : order) counts[variable] += support >> variable & 1;
  }
  std::ranges::stable_sort(order, std::greater(), [&](int32_t x) { return counts[x]; });
  return order;
}

}  // namespace

void check_by_enumeration(const Cone& cone, const Control& control) {
  demand(cone.num_free <= kMaxFree, "its cut is too wide to enumerate");
  std::vector<int32_t> counted = by_influence(cone);
  const int32_t first_gate = 2 + cone.num_free;
  std::vector<Row> start(first_gate + cone.gates.size(), Row::filled(false));
  const int num_in_row = std::min(cone.num_free, kRowVariables);
  for (int index = 0; index < num_in_row; ++index) start[counted[index]] = Row::of_variable(index);
  counted.erase(counted.begin(), counted.begin() + num_in_row);
  std::ranges::reverse(counted);

  // For each variable, the lowest bit of the counter that it depends on.
  const auto num_counted = static_cast<int>(counted.size());
  std::vector<int> lowest(start.size(), num_counted);
  for (int bit = 0; bit < num_counted; ++bit) lowest[counted[bit]] = bit;
  std::vector<int32_t> gates(cone.gates.size());
  std::iota(gates.begin(), gates.end(), first_gate);
  for (const int32_t gate : gates) {
    for (const int32_t leaf : cone.gates[gate - first_gate].leaves()) {
      lowest[gate] = std::min(lowest[gate], lowest[std::abs(leaf)]);
    }
  }
  std::ranges::stable_sort(gates, std::greater(), [&](int32_t gate) { return lowest[gate]; });

  const int piece_bits = std::min(num_counted, kCountedInPiece);
  parallel_for(control, size_t{1} << (num_counted - piece_bits), [&](size_t piece, unsigned) {
    std::vector<Row> rows = start;
    const auto value = [&](int32_t x) { return rows[std::abs(x)] ^ Row::filled(x < 0); };
    for (uint64_t step = 0; step >> piece_bits == 0; ++step) {
      control.poll();
      const uint64_t counter = piece << piece_bits | step;
      const int changed = step == 0 ? num_counted : std::countr_zero(step);
      for (int bit = 0; bit < num_counted && bit <= changed; ++bit) {
        rows[counted[bit]] = Row::filled(counter >> bit & 1);
      }
      const auto stays = [&](int32_t gate) { return lowest[gate] > changed; };
      for (auto gate = std::ranges::partition_point(gates, stays); gate != gates.end(); ++gate) {
        rows[*gate] = cone.gates[*gate - first_gate].evaluate(value);
      }
      for (size_t at = 0; at < cone.pairs.size(); at += 2) {
        demand(value(cone.pairs[at]) == value(cone.pairs[at + 1]), "a pair differs on its cut");
      }
    }
  });
}

}  // namespace tcsexam::proof
