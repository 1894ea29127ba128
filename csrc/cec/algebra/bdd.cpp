#include "cec/algebra/bdd.h"

#include <algorithm>
#include <utility>

namespace tcsexam::cec {
namespace {

constexpr size_t kFirstTableSize = 1024;
constexpr uint64_t kTicksPerStep = 8;
constexpr uint64_t kBytesPerNode = 96;

size_t hash_of(uint32_t x, uint32_t y, uint32_t salt) {
  return Block::mix(uint64_t{x} << 32 | y, 0x9E3779B97F4A7C15) + salt * size_t{0x9E3779B1};
}

}  // namespace

uint64_t Bdds::max_bytes(const AlgebraOptions& options, uint64_t work) {
  return kBytesPerNode * std::min(work / kTicksPerStep, options.max_diagram_nodes);
}

Bdds::Bdds(Meter& meter)
    : meter_(meter), nodes_(1), table_(kFirstTableSize), memos_(kFirstTableSize) {}

Bdd Bdds::of(const Cell& cell) {
  const auto [x, y, z] = cell.literals;
  if (cell.size == 2) return apply(x, y, cell.is_sum());
  const Bdd odd = differ(x, y);
  return cell.is_sum() ? differ(odd, z) : differ(both(x, y), both(odd, z));
}

Bdd Bdds::apply(Bdd x, Bdd y, bool is_xor) {
  if (x > y) std::swap(x, y);
  bool negated = false;
  if (is_xor) {
    negated = is_negated(x ^ y);
    if (node_of(x) == 0 || node_of(x) == node_of(y)) return x ^ y;
    x = std::exchange(y, x & ~1u) & ~1u;
  } else if (x == kFalse || x == (y ^ 1)) {
    return kFalse;
  } else if (x == kTrue || x == y) {
    return y;
  }
  if (const Memo& memo = memo_of(x, y); memo.x == x && memo.y == y) return memo.result ^ negated;

  meter_.spend(kTicksPerStep);
  const uint32_t level = std::max(nodes_[node_of(x)].level, nodes_[node_of(y)].level);
  const auto branch = [&](Bdd edge, Bdd Node::* side) {
    const Node& top = nodes_[node_of(edge)];
    return top.level == level ? top.*side ^ is_negated(edge) : edge;
  };
  const Bdd low = apply(branch(x, &Node::low), branch(y, &Node::low), is_xor);
  const Bdd high = apply(branch(x, &Node::high), branch(y, &Node::high), is_xor);
  const Bdd result = node(level, low, high);
  memo_of(x, y) = {x, y, result};
  return result ^ negated;
}

Bdd Bdds::node(uint32_t level, Bdd low, Bdd high) {
  if (low == high) return low;
  const bool negated = is_negated(low);
  const Node wanted{level, low ^ negated, high ^ negated};
  if (2 * nodes_.size() > table_.size()) {
    table_.assign(2 * table_.size(), 0);
    memos_.assign(table_.size(), {});
    for (uint32_t index = 1; index < nodes_.size(); ++index) slot_of(nodes_[index]) = index;
  }
  uint32_t& slot = slot_of(wanted);
  if (slot == 0) {
    if (nodes_.size() >= max_nodes_) throw TooManyNodes();
    slot = static_cast<uint32_t>(nodes_.size());
    nodes_.push_back(wanted);
  }
  return literal_of(slot, negated);
}

uint32_t& Bdds::slot_of(const Node& node) {
  for (size_t place = hash_of(node.low, node.high, node.level);; ++place) {
    uint32_t& slot = table_[place & (table_.size() - 1)];
    if (slot == 0 || nodes_[slot] == node) return slot;
  }
}

Bdds::Memo& Bdds::memo_of(Bdd x, Bdd y) {
  return memos_[hash_of(x, y, 0) & (memos_.size() - 1)];
}

}  // namespace tcsexam::cec
