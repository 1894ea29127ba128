#include "cec/algebra/exclusion.h"

#include <algorithm>
#include <map>

namespace tcsexam::cec {
namespace {

constexpr uint32_t kMaxDepth = 8;
constexpr size_t kMaxLeaves = 8;  // A block holds their truth table.
constexpr size_t kMaxWindowCells = 16;
constexpr uint64_t kTicksPerPair = 4;
constexpr uint64_t kTicksPerWindow = 150;

}  // namespace

bool Exclusion::holds(Literal x, Literal y, uint32_t depth) {
  if (x == (y ^ 1)) return true;
  if (depth == kMaxDepth || (signatures_.of(x) & signatures_.of(y)).any()) return false;
  meter_.spend(kTicksPerPair);
  const uint64_t key = uint64_t{std::min(x, y)} << 32 | std::max(x, y);
  if (const auto entry = known_.find(key); entry != known_.end()) return entry->second;
  const bool result =
      holds_by_parts(x, y, depth + 1) || holds_by_parts(y, x, depth + 1) || holds_in_window(x, y);
  return known_[key] = result;
}

// One factor of an AND is enough, and an OR needs both of its terms.
bool Exclusion::holds_by_parts(Literal x, Literal y, uint32_t depth) {
  const Cell& cell = graph_[node_of(x)];
  if (!cell.is_carry() || cell.size != 2) return false;
  const auto [left, right, none] = cell.literals;
  if (is_negated(x)) return holds(left ^ 1, y, depth) && holds(right ^ 1, y, depth);
  return holds(left, y, depth) || holds(right, y, depth);
}

// The window grows through the leaf that adds the fewest others.
bool Exclusion::holds_in_window(Literal x, Literal y) {
  meter_.spend(kTicksPerWindow);
  std::vector<uint32_t> leaves{node_of(x)};
  if (x != y) leaves.push_back(node_of(y));
  std::vector<uint32_t> cells;
  const auto is_new = [&](Literal leaf) {
    return std::ranges::count(leaves, node_of(leaf)) + std::ranges::count(cells, node_of(leaf)) ==
           0;
  };
  const auto growth = [&](uint32_t node) -> size_t {
    if (node < graph_.first_cell()) return 2 * kMaxLeaves;
    return std::ranges::count_if(graph_[node].leaves(), is_new);
  };
  while (cells.size() < kMaxWindowCells) {
    const auto best = std::ranges::min_element(leaves, {}, growth);
    if (leaves.size() - 1 + growth(*best) > kMaxLeaves) break;
    cells.push_back(*best);
    leaves.erase(best);
    for (const Literal leaf : graph_[cells.back()].leaves()) {
      if (is_new(leaf)) leaves.push_back(node_of(leaf));
    }
  }

  std::map<uint32_t, Block> tables;
  const auto table_of = [&](Literal literal) {
    return tables.at(node_of(literal)).negated_if(is_negated(literal));
  };
  for (uint32_t leaf = 0; leaf < leaves.size(); ++leaf)
    tables[leaves[leaf]] = Block::of_variable(leaf);
  std::ranges::sort(cells);
  for (const uint32_t node : cells) tables[node] = graph_[node].evaluate(table_of);
  return !(table_of(x) & table_of(y)).any();
}

}  // namespace tcsexam::cec
