#include "cec/algebra/rewriting_order.h"

#include <algorithm>
#include <queue>
#include <tuple>

#include "cec/network.h"

namespace tcsexam::cec {

std::vector<uint8_t> sides_of(const CellGraph& graph) {
  std::vector<uint8_t> sides(graph.num_nodes());
  for (size_t index = 0; index < graph.outputs.size(); ++index) {
    sides[node_of(graph.outputs[index])] |= index % 2 == 0 ? kSideA : kSideB;
  }
  for (uint32_t node = graph.num_nodes() - 1; node >= graph.first_cell(); --node) {
    for (const Literal leaf : graph[node].leaves()) sides[node_of(leaf)] |= sides[node];
  }
  for (uint32_t node = graph.first_cell(); node < graph.num_nodes(); ++node) {
    if (sides[node] == 0) sides[node] = sides[graph.carry_beside(node)];
  }
  return sides;
}

std::vector<uint32_t> levels_of(const CellGraph& graph) {
  std::vector<uint32_t> levels(graph.num_nodes());
  for (uint32_t node = graph.first_cell(); node < graph.num_nodes(); ++node) {
    for (const Literal leaf : graph[node].leaves()) {
      levels[node] = std::max(levels[node], levels[node_of(leaf)] + 1);
    }
  }
  return levels;
}

namespace {

// By group: whether it is, or reads, what one circuit alone needs. The low bits of a word may be
// merged already. Their adders still belong to the circuit whose higher bits read their carries.
std::vector<bool> unshared_groups(const CellGraph& graph, std::span<const uint8_t> sides) {
  std::vector<uint8_t> owners(graph.num_nodes());
  for (const Literal output : graph.outputs) owners[node_of(output)] = sides[node_of(output)];
  std::vector<bool> is_unshared(graph.num_nodes());
  for (uint32_t group = graph.num_nodes() - 1; group >= graph.first_cell(); --group) {
    if (graph.group_of(group) != group) continue;
    uint8_t of_carries = 0;
    uint8_t of_all = 0;
    for (uint32_t node = group; node != 0; node = graph.next_in_group(node)) {
      if (graph[node].is_carry()) of_carries |= owners[node];
      of_all |= owners[node];
      if (sides[node] != kBothSides) is_unshared[group] = true;
    }
    const uint8_t owner = of_carries != 0 ? of_carries : of_all;
    if (owner != kBothSides) is_unshared[group] = true;
    for (const Literal leaf : graph[group].leaves()) owners[node_of(leaf)] |= owner;
  }
  for (uint32_t node = graph.first_cell(); node < graph.num_nodes(); ++node) {
    for (const Literal leaf : graph[node].leaves()) {
      if (is_unshared[graph.group_of(node_of(leaf))]) is_unshared[graph.group_of(node)] = true;
    }
  }
  return is_unshared;
}

}  // namespace

// Of the groups whose readers are done, those that both circuits share wait longest, since their
// terms may cancel untouched. An adder whose bits are multiplied waits for a later stage, and
// within a stage the shallowest group goes first. So products of exclusive Booth selects have
// cancelled before the adders behind the multiplicand are opened.
std::vector<uint32_t> rewriting_order(const CellGraph& graph, std::span<const uint8_t> sides,
                                      std::span<const uint32_t> levels) {
  std::vector<uint32_t> num_readers(graph.num_nodes());
  std::vector<uint32_t> stages(graph.num_nodes());
  const std::vector<bool> is_unshared = unshared_groups(graph, sides);
  for (uint32_t node = graph.first_cell(); node < graph.num_nodes(); ++node) {
    if (graph.group_of(node) != node) continue;
    for (const Literal leaf : graph[node].leaves()) ++num_readers[graph.group_of(node_of(leaf))];
  }

  using Key = std::tuple<bool, uint32_t, uint32_t, uint32_t>;
  std::priority_queue<Key, std::vector<Key>, std::greater<>> ready;
  const auto enqueue = [&](uint32_t group) {
    ready.emplace(!is_unshared[group], stages[group], levels[group], group);
  };
  for (uint32_t node = graph.first_cell(); node < graph.num_nodes(); ++node) {
    if (graph.group_of(node) == node && num_readers[node] == 0) enqueue(node);
  }

  std::vector<uint32_t> order;
  while (!ready.empty()) {
    const uint32_t group = std::get<3>(ready.top());
    ready.pop();
    if (const uint32_t sum = graph.sum_beside(group)) order.push_back(sum);
    for (uint32_t node = group; node != 0; node = graph.next_in_group(node)) {
      if (graph[node].is_carry()) order.push_back(node);
    }
    const bool multiplies = graph.sum_beside(group) == 0 && graph[group].size == 2;
    for (const Literal leaf : graph[group].leaves()) {
      const uint32_t below = graph.group_of(node_of(leaf));
      if (below == 0) continue;
      const bool waits = multiplies && graph.is_in_adder(below);
      stages[below] = std::max(stages[below], stages[group] + waits);
      if (--num_readers[below] == 0) enqueue(below);
    }
  }
  for (uint32_t node = 1; node < graph.first_cell(); ++node) order.push_back(node);
  return order;
}

}  // namespace tcsexam::cec
