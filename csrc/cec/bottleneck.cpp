// Menger's theorem: the cut is as large as the most paths down to the inputs that share no node.
// Each node is split into a top and a bottom, joined by an edge that one path may use.
#include "cec/bottleneck.h"

#include <algorithm>

namespace tcsexam::cec {
namespace {

class PathFinder {
 public:
  PathFinder(const Network& network, std::span<const uint32_t> above)
      : network_(network),
        users_(network.num_nodes(), kUnused),
        seen_(2 * size_t{network.num_nodes()}) {
    std::vector<bool> is_above(network.num_nodes());
    for (const uint32_t node : above) is_above[node] = true;
    for (const uint32_t node : above) {
      for (const Literal fanin : {network.gates[node].left, network.gates[node].right}) {
        if (!is_above[node_of(fanin)]) starts_.push_back(node_of(fanin));
      }
    }
  }

  // Adds one path, rerouting others if need be.
  bool add_path() {
    ++stamp_;
    return std::ranges::any_of(starts_, [&](uint32_t start) { return search(top(start)); });
  }

  // After add_path() has failed: the nodes whose top was reached, and not their bottom.
  std::vector<uint32_t> cut() const {
    std::vector<uint32_t> nodes;
    for (uint32_t node = 1; node < network_.num_nodes(); ++node) {
      if (seen_[top(node)] == stamp_ && seen_[bottom(node)] != stamp_) nodes.push_back(node);
    }
    return nodes;
  }

  uint64_t steps() const { return steps_; }

 private:
  static constexpr uint32_t kUnused = UINT32_MAX;
  static constexpr uint32_t kStart = 0;

  static uint32_t top(uint32_t node) { return 2 * node; }
  static uint32_t bottom(uint32_t node) { return 2 * node + 1; }

  // The next place to go from `place`, or zero.
  uint32_t next_from(uint32_t place) const {
    const uint32_t node = place / 2;
    const auto unseen = [&](uint32_t other) { return seen_[other] != stamp_ ? other : 0; };
    if (place == top(node)) {
      if (users_[node] == kUnused) return unseen(bottom(node));
      return users_[node] == kStart ? 0 : unseen(bottom(users_[node]));
    }
    for (const Literal fanin : {network_.gates[node].left, network_.gates[node].right}) {
      if (unseen(top(node_of(fanin)))) return top(node_of(fanin));
    }
    return users_[node] == kUnused ? 0 : unseen(top(node));
  }

  bool search(uint32_t start) {
    if (seen_[start] == stamp_) return false;
    path_.assign(1, start);
    seen_[start] = stamp_;
    while (!path_.empty()) {
      ++steps_;
      const uint32_t place = path_.back();
      if (place == bottom(place / 2) && !network_.is_gate(place / 2)) {
        take_path();
        return true;
      }
      if (const uint32_t next = next_from(place)) {
        seen_[next] = stamp_;
        path_.push_back(next);
      } else {
        path_.pop_back();
      }
    }
    return false;
  }

  void take_path() {
    uint32_t previous = kStart;
    for (const uint32_t place : path_) {
      const uint32_t node = place / 2;
      if (place == top(node)) users_[node] = previous == node ? kUnused : previous;
      previous = node;
    }
  }

  const Network& network_;
  uint64_t steps_ = 0;
  std::vector<uint32_t> starts_;
  std::vector<uint32_t> users_;  // The node before each on its path.
  std::vector<uint8_t> seen_;
  uint8_t stamp_ = 0;
  std::vector<uint32_t> path_;
};

}  // namespace

std::optional<std::vector<uint32_t>> find_bottleneck(const Network& network,
                                                     std::span<const uint32_t> above,
                                                     size_t max_size, uint64_t& work) {
  constexpr uint64_t kStepsPerTick = 2;
  PathFinder finder(network, above);
  size_t num_paths = 0;
  while (num_paths <= max_size && finder.add_path()) ++num_paths;
  work += finder.steps() / kStepsPerTick;
  return num_paths <= max_size ? std::optional(finder.cut()) : std::nullopt;
}

}  // namespace tcsexam::cec
