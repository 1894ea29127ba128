#include "cec/cells.h"

#include <algorithm>

namespace tcsexam::cec {
namespace {

constexpr size_t kMaxCellLeaves = 4;
constexpr size_t kMaxFrontier = 8;
constexpr size_t kMaxGates = 32;

}  // namespace

// Absorbs, from the top down, the gates that nothing outside the cell uses, and keeps the last cut
// that was small enough.
const CellShape& CellFinder::cell_of(uint32_t root) {
  frontier_.clear();
  shape_.gates.clear();
  size_t num_gates = 0;
  for (uint32_t next = root; next != 0;) {
    absorb(next);
    if (frontier_.size() <= kMaxCellLeaves) {
      num_gates = shape_.gates.size();
      shape_.leaves.clear();
      for (const Leaf& leaf : frontier_) shape_.leaves.push_back(leaf.node);
    }
    if (frontier_.size() > kMaxFrontier || shape_.gates.size() == kMaxGates) break;
    next = 0;
    for (const Leaf& leaf : frontier_) {
      const bool is_private = leaf.uses >= graph_.fanouts[leaf.node];
      if (graph_.is_gate(leaf.node) && (is_private || leaf.is_selected)) {
        next = std::max(next, leaf.node);
      }
    }
  }
  shape_.gates.resize(num_gates);
  std::ranges::sort(shape_.leaves, std::greater());
  compute_function();
  return shape_;
}

bool CellFinder::is_multiplexer(uint32_t node) const {
  const auto [left, right] = graph_.gates[node];
  if (!is_negated(left) || !is_negated(right)) return false;
  if (!graph_.is_gate(node_of(left)) || !graph_.is_gate(node_of(right))) return false;
  const Gate one = graph_.gates[node_of(left)];
  const Gate other = graph_.gates[node_of(right)];
  return (one.left ^ other.left) == 1 || (one.left ^ other.right) == 1 ||
         (one.right ^ other.left) == 1 || (one.right ^ other.right) == 1;
}

void CellFinder::absorb(uint32_t node) {
  std::erase_if(frontier_, [&](const Leaf& leaf) { return leaf.node == node; });
  shape_.gates.push_back(node);
  const bool selects = is_multiplexer(node);
  for (const Literal fanin : {graph_.gates[node].left, graph_.gates[node].right}) {
    auto leaf = std::ranges::find(frontier_, node_of(fanin), &Leaf::node);
    if (leaf == frontier_.end()) leaf = frontier_.insert(leaf, {node_of(fanin), 0, false});
    ++leaf->uses;
    leaf->is_selected |= selects;
  }
}

void CellFinder::compute_function() {
  tables_.clear();
  for (const uint32_t leaf : shape_.leaves) {
    tables_.emplace_back(leaf, kWordInputs[tables_.size()]);
  }
  const auto table = [&](Literal literal) {
    auto entry = tables_.rbegin();
    while (entry->first != node_of(literal)) ++entry;
    return negated_if(is_negated(literal), entry->second);
  };
  for (auto node = shape_.gates.rbegin(); node != shape_.gates.rend(); ++node) {
    const auto [left, right] = graph_.gates[*node];
    tables_.emplace_back(*node, table(left) & table(right));
  }
  shape_.function = tables_.back().second;
}

}  // namespace tcsexam::cec
