// Proves two nodes equal by their truth tables over a small cut that they share.
//
// Equal tables are a proof, whatever values the cut can take. Unequal ones show nothing, since the
// leaves of the cut need not be independent.
#pragma once

#include <cstdint>
#include <vector>

#include "cec/block.h"
#include "cec/rewriter.h"

namespace tcsexam::cec {

class WindowProver {
 public:
  WindowProver(const Graph& graph, uint32_t max_nodes) : graph_(graph), places_(max_nodes) {}

  bool proves(Literal x, Literal y);

 private:
  struct Member {
    uint32_t node;
    uint8_t roots;  // Which of the two reach it.
    bool is_leaf;
  };

  bool contains(uint32_t node) const {
    return places_[node] < members_.size() && members_[places_[node]].node == node;
  }
  void reach(uint32_t node, uint8_t roots);
  uint32_t choose_leaf() const;
  void expand(uint32_t leaf_index);
  bool tables_agree(Literal x, Literal y, size_t num_expanded, size_t num_members);

  const Graph& graph_;
  std::vector<uint8_t> places_;  // By node: where it is in `members_`, if it is.
  std::vector<Member> members_;
  std::vector<uint32_t> leaves_;
  std::vector<uint32_t> expanded_;
  std::vector<uint32_t> order_;
  std::vector<uint32_t> cut_;
  std::vector<Block> tables_;
};

}  // namespace tcsexam::cec
