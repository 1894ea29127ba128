// Reduced ordered decision diagrams. An edge is the number of a node, negative for its complement.
#include <algorithm>
#include <unordered_map>

#include "base/error.h"
#include "proof/cones.h"

namespace tcsexam::proof {
namespace {

constexpr int32_t kMaxFree = 4096;  // It bounds the recursion.
constexpr size_t kMaxEntries = size_t{1} << 25;
constexpr size_t kEntriesPerPoll = size_t{1} << 14;
constexpr int32_t kZero = 1;

using Triple = std::array<int32_t, 3>;

struct TripleHash {
  size_t operator()(const Triple& key) const {
    size_t hash = 0;
    for (const int32_t part : key) hash = hash * 0x100000001B3 + static_cast<uint32_t>(part);
    return hash;
  }
};

class Diagrams {
 public:
  struct Edge {
    Diagrams* all;
    int32_t number;

    Edge operator&(Edge other) const { return {all, all->combine(true, number, other.number)}; }
    Edge operator^(Edge other) const { return {all, all->combine(false, number, other.number)}; }
  };

  explicit Diagrams(const Control& control) : control_(control), nodes_(kZero + 1) {}

  int32_t decide(int32_t variable, int32_t if_false, int32_t if_true) {
    if (if_false == if_true) return if_false;
    if (if_false < 0) return -decide(variable, -if_false, -if_true);
    const Triple node{variable, if_false, if_true};
    const auto [entry, is_new] = numbers_.try_emplace(node, static_cast<int32_t>(nodes_.size()));
    if (is_new) nodes_.push_back(node);
    return entry->second;
  }

 private:
  int32_t combine(bool is_and, int32_t x, int32_t y) {
    if (std::abs(x) > std::abs(y)) std::swap(x, y);
    if (is_and && (x == kZero || x == -y)) return kZero;
    if (is_and && (x == -kZero || x == y)) return y;
    if (!is_and && (x < 0 || y < 0)) {
      const int32_t plain = combine(false, std::abs(x), std::abs(y));
      return (x < 0) == (y < 0) ? plain : -plain;
    }
    if (!is_and && (x == kZero || x == y)) return x == y ? kZero : y;
    if (const auto entry = results_.find({is_and, x, y}); entry != results_.end()) {
      return entry->second;
    }
    if (results_.size() % kEntriesPerPoll == 0) control_.poll();
    if (results_.size() > kMaxEntries)
      throw Undecided("a decision diagram of the proof is too large");
    const int32_t top = std::max(nodes_[std::abs(x)][0], nodes_[std::abs(y)][0]);
    const int32_t if_false = combine(is_and, below(x, top, false), below(y, top, false));
    const int32_t if_true = combine(is_and, below(x, top, true), below(y, top, true));
    return results_[{is_and, x, y}] = decide(top, if_false, if_true);
  }

  int32_t below(int32_t edge, int32_t variable, bool value) const {
    const Triple& node = nodes_[std::abs(edge)];
    if (node[0] != variable) return edge;
    return edge < 0 ? -node[1 + value] : node[1 + value];
  }

  const Control& control_;
  std::vector<Triple> nodes_;  // The variable, and the edges for false and for true.
  std::unordered_map<Triple, int32_t, TripleHash> numbers_;
  std::unordered_map<Triple, int32_t, TripleHash> results_;
};

}  // namespace

void check_by_diagrams(const Cone& cone, const Control& control) {
  demand(cone.num_free <= kMaxFree, "its cut is too wide for decision diagrams");
  Diagrams diagrams(control);
  std::vector<int32_t> edges(2, kZero);
  for (int32_t variable = 1; variable <= cone.num_free; ++variable) {
    edges.push_back(diagrams.decide(variable, kZero, -kZero));
  }
  const auto value = [&](int32_t x) {
    return Diagrams::Edge{&diagrams, x < 0 ? -edges[-x] : edges[x]};
  };
  for (const Definition& gate : cone.gates) edges.push_back(gate.evaluate(value).number);
  for (size_t at = 0; at < cone.pairs.size(); at += 2) {
    demand(value(cone.pairs[at]).number == value(cone.pairs[at + 1]).number,
           "a pair differs on its cut");
  }
}

}  // namespace tcsexam::proof
