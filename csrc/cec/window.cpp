#include "cec/window.h"

#include <algorithm>
#include <bitset>
#include <utility>

#include "circuit/word_table.h"

namespace tcsexam::cec {
namespace {

constexpr uint32_t kBlockVariables = 8;
constexpr uint32_t kMaxLeaves = 10;
// While it grows, a window may pass through so many more leaves.
constexpr uint32_t kExtraLeaves = 4;
constexpr uint32_t kMaxExpanded = 40;
constexpr uint32_t kMaxSearchExpanded = 24;
constexpr uint32_t kMaxSearchFanouts = 24;
constexpr uint32_t kMaxMembers = sat::Deriver::kMaxVariables;

constexpr uint8_t kFirstRoot = 1;
constexpr uint8_t kSecondRoot = 2;
constexpr uint8_t kBothRoots = 3;

}  // namespace

WindowProver::WindowProver(const Graph& graph, uint32_t max_nodes)
    : graph_(graph), places_(max_nodes), tables_(kMaxMembers) {
  for (uint32_t variable = 0; variable < kBlockVariables; ++variable) {
    variable_tables_.push_back(Block::of_variable(variable));
  }
}

// Tries the first cut that both roots depend on wholly, and then the deepest small one.
bool WindowProver::proves(Literal x, Literal y) {
  clear();
  reach(node_of(x), kFirstRoot);
  if (node_of(y) != 0) reach(node_of(y), kSecondRoot);
  const auto is_shared = [&](uint32_t leaf) { return members_[places_[leaf]].roots == kBothRoots; };
  Stage untried;
  bool tried_shared = false;
  while (expanded_.size() < kMaxExpanded && expand_best_leaf()) {
    if (leaves_.size() > kMaxLeaves) continue;
    untried = stage();
    if (tried_shared || !std::ranges::all_of(leaves_, is_shared)) continue;
    if (tables_agree(x, y, std::exchange(untried, {}))) return true;
    tried_shared = true;
  }
  return untried.num_expanded > 0 && tables_agree(x, y, untried);
}

uint32_t WindowProver::find_equal(uint32_t gate, const std::function<bool(uint32_t)>& is_eligible) {
  clear();
  reach(gate, kBothRoots);
  Stage deepest;
  while (expanded_.size() < kMaxSearchExpanded && expand_best_leaf()) {
    if (leaves_.size() <= kBlockVariables) deepest = stage();
  }
  members_.resize(deepest.num_members);
  choose_cut(deepest);
  compute_tables(0);
  const Block wanted = table(literal_of(gate));
  for (size_t place = 1; place < members_.size(); ++place) {
    const uint32_t node = members_[place].node;
    const Block difference = tables_[place] ^ wanted;
    if ((!difference.any() || !(~difference).any()) && is_eligible(node)) return node;
    add_fanouts(node);
  }
  return kNone;
}

Link WindowProver::link(sat::Deriver& deriver, Literal x, Literal y) const {
  uint64_t done = 0;
  for (const uint32_t place : cut_) done |= uint64_t{1} << place;
  deriver.clear();
  if (node_of(y) == 0) {
    assume_constant(deriver);
  } else {
    assume_cone(deriver, node_of(y), done);
  }
  assume_cone(deriver, node_of(x), done);
  return derive_link(deriver, graph_.named(x), graph_.named(y));
}

// `done` has a bit for each member's place.
void WindowProver::assume_cone(sat::Deriver& deriver, uint32_t node, uint64_t& done) const {
  const uint64_t bit = uint64_t{1} << places_[node];
  if (done & bit) return;
  done |= bit;
  assume_cone(deriver, node_of(graph_.gates[node].left), done);
  assume_cone(deriver, node_of(graph_.gates[node].right), done);
  assume_gate(deriver, graph_, node);
}

// Adds the gates that read the node and another member.
void WindowProver::add_fanouts(uint32_t node) {
  uint32_t edge = graph_.last_edges[node];
  for (uint32_t count = 0; edge != 0 && count < kMaxSearchFanouts; ++count) {
    const uint32_t reader = edge / 2;
    edge = graph_.previous_edges[edge];
    const auto [left, right] = graph_.gates[reader];
    if (!contains(node_of(left)) || !contains(node_of(right)) || contains(reader)) continue;
    if (members_.size() == kMaxMembers) return;
    places_[reader] = static_cast<uint8_t>(members_.size());
    tables_[members_.size()] = table(left) & table(right);
    members_.push_back({reader, 0, false});
  }
}

void WindowProver::clear() {
  members_.clear();
  leaves_.clear();
  expanded_.clear();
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

// False if there is none, or the cut has grown past hope. Among equals the highest goes first, as
// it may lead to the others.
bool WindowProver::expand_best_leaf() {
  if (leaves_.size() > kMaxLeaves + kExtraLeaves) return false;
  uint32_t* best = nullptr;
  uint64_t best_score = 0;
  for (uint32_t& leaf : leaves_) {
    if (!graph_.is_gate(leaf)) continue;
    const uint64_t score = uint64_t{rank_of(leaf)} << 32 | graph_.levels[leaf];
    if (score > best_score) {
      best = &leaf;
      best_score = score;
    }
  }
  if (!best) return false;
  const uint32_t node = std::exchange(*best, leaves_.back());
  leaves_.pop_back();
  expanded_.push_back(node);
  members_[places_[node]].is_leaf = false;
  const uint8_t roots = members_[places_[node]].roots;
  reach(node_of(graph_.gates[node].left), roots);
  reach(node_of(graph_.gates[node].right), roots);
  return true;
}

uint32_t WindowProver::rank_of(uint32_t leaf) const {
  enum Rank { kAddsTwo, kAddsOne, kOfOneCircuit, kOfOneRoot, kOfOneRootAndCircuit, kAddsNone };
  const auto [left, right] = graph_.gates[leaf];
  const int num_known = contains(node_of(left)) + contains(node_of(right));
  if (num_known == 2) return kAddsNone;
  const bool of_one_circuit = graph_.sides[leaf] != kBothSides;
  if (members_[places_[leaf]].roots != kBothRoots) {
    return of_one_circuit ? kOfOneRootAndCircuit : kOfOneRoot;
  }
  if (of_one_circuit && members_.front().roots == kBothRoots) return kOfOneCircuit;
  return num_known == 1 ? kAddsOne : kAddsTwo;
}

void WindowProver::choose_cut(Stage stage) {
  order_.assign(expanded_.begin(), expanded_.begin() + stage.num_expanded);
  std::ranges::sort(order_);
  std::bitset<kMaxMembers> is_inside;
  for (const uint32_t node : order_) is_inside[places_[node]] = true;
  cut_.clear();
  for (uint32_t place = 0; place < stage.num_members; ++place) {
    if (!is_inside[place]) cut_.push_back(place);
  }
}

// The leaves that do not vary within a block take the bits of its number.
void WindowProver::compute_tables(uint32_t block) {
  for (uint32_t variable = 0; variable < cut_.size(); ++variable) {
    tables_[cut_[variable]] = variable < kBlockVariables
                                  ? variable_tables_[variable]
                                  : Block::filled(block >> (variable - kBlockVariables) & 1);
  }
  for (const uint32_t node : order_) {
    tables_[places_[node]] = table(graph_.gates[node].left) & table(graph_.gates[node].right);
  }
}

bool WindowProver::tables_agree(Literal x, Literal y, Stage stage) {
  choose_cut(stage);
  const size_t num_high = std::max<size_t>(cut_.size(), kBlockVariables) - kBlockVariables;
  for (uint32_t block = 0; block < 1u << num_high; ++block) {
    compute_tables(block);
    const Block expected = node_of(y) == 0 ? Block::filled(y == kTrue) : table(y);
    if ((table(x) ^ expected).any()) return false;
  }
  return true;
}

}  // namespace tcsexam::cec
