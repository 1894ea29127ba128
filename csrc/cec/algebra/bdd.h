// Reduced ordered binary decision diagrams with complemented edges.
//
// Two functions are equal exactly if their edges are. Higher variables are tested first, so the
// recursion is no deeper than their number. Nodes are never freed.
#pragma once

#include <cstdint>
#include <vector>

#include "cec/algebra/cell_graph.h"
#include "cec/algebra/meter.h"
#include "cec/tuning.h"

namespace tcsexam::cec {

// Twice a node, plus one if it is complemented. kFalse and kTrue are the constants.
using Bdd = uint32_t;
constexpr Bdd kNoBdd = UINT32_MAX;

struct TooManyNodes : OutOfWork {};

class Bdds {
 public:
  static constexpr uint32_t kMaxVariables = 4096;

  // What so much work can make them hold.
  static uint64_t max_bytes(const AlgebraOptions& options, uint64_t work);

  explicit Bdds(Meter& meter);

  size_t num_nodes() const { return nodes_.size(); }
  // An operation that would make more nodes throws TooManyNodes.
  void limit_nodes(size_t max_nodes) { max_nodes_ = max_nodes; }

  Bdd variable(uint32_t index) { return node(index + 1, kFalse, kTrue); }
  bool is_variable(Bdd x) const {
    return nodes_[node_of(x)].low == kFalse && nodes_[node_of(x)].high == kTrue;
  }
  Bdd both(Bdd x, Bdd y) { return apply(x, y, false); }
  Bdd differ(Bdd x, Bdd y) { return apply(x, y, true); }
  // The leaves of the cell are diagrams.
  Bdd of(const Cell& cell);

 private:
  struct Node {
    uint32_t level;  // One more than its variable.
    Bdd low;         // Never complemented.
    Bdd high;
    bool operator==(const Node&) const = default;
  };
  // An exclusive-or has its operands in descending order, and an AND in ascending order.
  struct Memo {
    Bdd x = 0;
    Bdd y = 0;
    Bdd result = 0;
  };

  Bdd apply(Bdd x, Bdd y, bool is_xor);
  Bdd node(uint32_t level, Bdd low, Bdd high);
  uint32_t& slot_of(const Node& node);
  Memo& memo_of(Bdd x, Bdd y);

  Meter& meter_;
  size_t max_nodes_ = SIZE_MAX;
  std::vector<Node> nodes_;
  std::vector<uint32_t> table_;
  std::vector<Memo> memos_;
};

}  // namespace tcsexam::cec
