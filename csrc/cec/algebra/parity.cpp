#include "cec/algebra/parity.h"

#include <queue>
#include <unordered_map>

#include "cec/parts_log.h"
#include "cec/patterns.h"

namespace tcsexam::cec {
namespace {

constexpr uint64_t kTicksPerLeaf = 2;

// Expands the highest sum until all cancels. Gives x ^ y, if that is constant.
std::optional<bool> difference_of(const CellGraph& graph, uint32_t x, uint32_t y,
                                  EqualLiterals& classes, Meter& meter) {
  std::priority_queue<uint32_t> nodes;
  bool differ = false;
  std::vector<Literal> opened;
  const auto push = [&](Literal literal) {
    meter.spend(kTicksPerLeaf);
    literal = classes.lowest(literal);
    differ ^= is_negated(literal);
    if (node_of(literal) != 0) nodes.push(node_of(literal));
  };
  push(literal_of(x));
  push(literal_of(y));
  while (!nodes.empty()) {
    const uint32_t node = nodes.top();
    nodes.pop();
    if (!nodes.empty() && nodes.top() == node) {
      nodes.pop();
    } else if (graph[node].is_sum()) {
      for (const Literal leaf : graph[node].leaves()) push(leaf);
      if (graph.log()) opened.push_back(graph.name(literal_of(node)));
    } else {
      return std::nullopt;
    }
  }
  if (PartsLog* log = graph.log()) {
    log->by_parity(graph.name(literal_of(x)), graph.name(literal_of(y, differ)), opened);
  }
  return differ;
}

}  // namespace

// A sum's key is the exclusive-or of its leaves' keys. Equal keys only suggest a pair.
void join_equal_parities(const CellGraph& graph, EqualLiterals& classes, Meter& meter) {
  Random random(0);
  std::vector<uint64_t> keys(graph.num_nodes());
  std::unordered_map<uint64_t, uint32_t> firsts{{0, 0}};
  for (uint32_t node = 1; node < graph.num_nodes(); ++node) {
    if (!graph[node].is_sum()) {
      keys[node] = random.word();
      continue;
    }
    for (const Literal leaf : graph[node].leaves()) keys[node] ^= keys[node_of(leaf)];
    const auto [entry, is_new] = firsts.try_emplace(keys[node], node);
    if (is_new) continue;
    if (const auto differ = difference_of(graph, node, entry->second, classes, meter)) {
      classes.join(literal_of(node), literal_of(entry->second, *differ));
    }
  }
}

}  // namespace tcsexam::cec
