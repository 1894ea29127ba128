#include "cec/algebra/exclusion.h"

#include <algorithm>
#include <map>

#include "cec/parts_log.h"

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
  const uint64_t key = key_of(std::min(x, y), std::max(x, y));
  if (const auto entry = known_.find(key); entry != known_.end())
    return entry->second.kind != Reason::kNone;
  Reason reason;
  if (holds_by_parts(x, y, depth + 1)) {
    reason.kind = x < y ? Reason::kFirstsParts : Reason::kSecondsParts;
  } else if (holds_by_parts(y, x, depth + 1)) {
    reason.kind = x < y ? Reason::kSecondsParts : Reason::kFirstsParts;
  } else if (holds_in_window(x, y, reason.leaves)) {
    reason.kind = Reason::kWindow;
  }
  return (known_[key] = std::move(reason)).kind != Reason::kNone;
}

bool Exclusion::is_known(Literal x, Literal y) const {
  const auto entry = known_.find(key_of(std::min(x, y), std::max(x, y)));
  return x == (y ^ 1) || (entry != known_.end() && entry->second.kind != Reason::kNone);
}

Literal Exclusion::witness(Literal x, Literal y) {
  PartsLog& log = *graph_.log();
  if (x > y) std::swap(x, y);
  Reason& reason = known_[key_of(x, y)];
  if (reason.witness != kNoLiteral) return reason.witness;
  const Literal both = log.fresh(graph_.named(Cell::both(x, y)));
  if (x == (y ^ 1)) {
    log.by_congruence(both, kFalse);
  } else if (reason.kind == Reason::kWindow) {
    std::vector<Literal> cut;
    for (const uint32_t leaf : reason.leaves) cut.push_back(graph_.name(literal_of(leaf)));
    log.by_enumeration(both, kFalse, cut);
  } else {
    const bool opens_x = reason.kind == Reason::kFirstsParts;
    prove_by_parts(both, opens_x ? x : y, opens_x ? y : x);
  }
  return reason.witness = both;
}

// Writes the AND of x and y in terms of the witnesses of x's leaves, which are false.
void Exclusion::prove_by_parts(Literal both, Literal x, Literal y) {
  PartsLog& log = *graph_.log();
  auto [left, right, none] = graph_[node_of(x)].literals;
  Literal other;
  if (is_negated(x)) {
    const Literal first = witness(left ^ 1, y);
    other = log.fresh(Cell::both(first ^ 1, witness(right ^ 1, y) ^ 1)) ^ 1;
  } else {
    if (!is_known(left, y)) std::swap(left, right);
    other = log.fresh(Cell::both(witness(left, y), graph_.name(right)));
  }
  const Literal free = node_of(y) == node_of(x) ? kFalse : graph_.name(y);
  log.by_enumeration(both, other, {graph_.name(left), graph_.name(right), free});
  log.by_congruence(other, kFalse);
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
bool Exclusion::holds_in_window(Literal x, Literal y, std::vector<uint32_t>& leaves) {
  meter_.spend(kTicksPerWindow);
  leaves = {node_of(x)};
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
