#include "cec/window.h"

#include <algorithm>

#include "sat/truth_table.h"

namespace tcsexam::cec {
namespace {

constexpr uint32_t kBlockVariables = 8;
constexpr uint8_t kBothRoots = 3;

// The values of a variable in one block of a table.
Block variable_block(uint32_t variable, uint32_t block_index) {
  Block block;
  for (uint32_t word = 0; word < Block::kWords; ++word) {
    const uint32_t word_index = block_index * Block::kWords + word;
    block.words[word] =
        variable < sat::kTableVariables
            ? sat::kVariableTables[variable]
            : sat::negated_if(word_index >> (variable - sat::kTableVariables) & 1, 0);
  }
  return block;
}

}  // namespace

bool WindowProver::proves(Literal x, Literal y) {
  const size_t kMaxLeaves = 10;
  const size_t kMaxExpanded = 40;
  members_.clear();
  leaves_.clear();
  expanded_.clear();
  reach(node_of(x), 1);
  if (node_of(y) != 0) reach(node_of(y), 2);
  size_t small_expanded = 0;  // The deepest cut with few leaves that is not yet tried.
  size_t small_members = 0;
  bool tried_shared = false;
  while (expanded_.size() < kMaxExpanded && leaves_.size() <= kMaxLeaves + 4) {
    const uint32_t leaf_index = choose_leaf();
    if (leaf_index == leaves_.size()) break;
    expand(leaf_index);
    if (leaves_.size() > kMaxLeaves) continue;
    small_expanded = expanded_.size();
    small_members = members_.size();
    const auto is_shared = [&](uint32_t leaf) {
      return members_[places_[leaf]].roots == kBothRoots;
    };
    if (tried_shared || !std::ranges::all_of(leaves_, is_shared)) continue;
    if (tables_agree(x, y, small_expanded, small_members)) return true;
    tried_shared = true;
    small_expanded = 0;
  }
  return small_expanded > 0 && tables_agree(x, y, small_expanded, small_members);
}

void WindowProver::reach(uint32_t node, uint8_t roots) {
  if (!contains(node)) {
    places_[node] = static_cast<uint8_t>(members_.size());
    members_.push_back({node, roots, true});
    leaves_.push_back(node);
    return;
  }
  Member& member = members_[places_[node]];
  if ((member.roots | roots) == member.roots) return;
  member.roots |= roots;
  if (member.is_leaf) return;
  reach(node_of(graph_.gates[node].left), roots);
  reach(node_of(graph_.gates[node].right), roots);
}

// A leaf that only one root reaches has to go, and the highest first, as it may lead to the others.
// Among shared leaves, the one that adds the fewest.
uint32_t WindowProver::choose_leaf() const {
  auto best = static_cast<uint32_t>(leaves_.size());
  uint64_t best_score = 0;
  for (uint32_t index = 0; index < leaves_.size(); ++index) {
    const uint32_t leaf = leaves_[index];
    if (!graph_.is_gate(leaf)) continue;
    const auto [left, right] = graph_.gates[leaf];
    const uint64_t num_known = contains(node_of(left)) + contains(node_of(right));
    const bool is_shared = members_[places_[leaf]].roots == kBothRoots;
    const bool one_sided = graph_.sides[leaf] != kBothSides;
    uint64_t rank = num_known == 2 ? 5 : is_shared ? num_known : 3;
    if (1 && rank == 3 && one_sided) rank = 4;
    const uint64_t score = rank << 32 | graph_.levels[leaf];
    if (score > best_score) {
      best = index;
      best_score = score;
    }
  }
  return best;
}

void WindowProver::expand(uint32_t leaf_index) {
  const uint32_t node = leaves_[leaf_index];
  leaves_[leaf_index] = leaves_.back();
  leaves_.pop_back();
  expanded_.push_back(node);
  members_[places_[node]].is_leaf = false;
  const uint8_t roots = members_[places_[node]].roots;
  reach(node_of(graph_.gates[node].left), roots);
  reach(node_of(graph_.gates[node].right), roots);
}

// Compares over the cut as it was when the window had that many gates and members.
bool WindowProver::tables_agree(Literal x, Literal y, size_t num_expanded, size_t num_members) {
  order_.assign(expanded_.begin(), expanded_.begin() + num_expanded);
  std::ranges::sort(order_);
  cut_.clear();
  for (uint32_t place = 0; place < num_members; ++place) {
    if (!std::ranges::binary_search(order_, members_[place].node)) cut_.push_back(place);
  }
  if (tables_.size() < num_members) tables_.resize(num_members);
  const auto table = [&](Literal literal) {
    return tables_[places_[node_of(literal)]].negated_if(is_negated(literal));
  };
  const uint32_t num_blocks =
      1u << (std::max<size_t>(cut_.size(), kBlockVariables) - kBlockVariables);
  for (uint32_t block = 0; block < num_blocks; ++block) {
    for (uint32_t variable = 0; variable < cut_.size(); ++variable) {
      tables_[cut_[variable]] = variable_block(variable, block);
    }
    for (const uint32_t node : order_) {
      tables_[places_[node]] = table(graph_.gates[node].left) & table(graph_.gates[node].right);
    }
    const Block expected = node_of(y) == 0 ? Block::filled(y == kTrue) : table(y);
    if ((table(x) ^ expected).any()) return false;
  }
  return true;
}

}  // namespace tcsexam::cec
