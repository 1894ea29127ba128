// Proves nodes equal by their truth tables over a small cut that they share.
//
// Equal tables are a proof, whatever values the cut can take. Unequal ones show nothing, since the
// leaves of the cut need not be independent.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "cec/block.h"
#include "cec/rewriter.h"

namespace tcsexam::cec {

class WindowProver {
 public:
  static constexpr uint32_t kNone = UINT32_MAX;

  WindowProver(const Graph& graph, uint32_t max_nodes);

  // `x` is a gate.
  bool proves(Literal x, Literal y);

  // Looks among all that is built on a cut of `gate` for another node that equals it or its
  // negation, and that `is_eligible`. This needs no hint from simulation.
  uint32_t find_equal(uint32_t gate, const std::function<bool(uint32_t)>& is_eligible);

  // The certificate's proof of what the last call found.
  Link link(sat::Deriver& deriver, Literal x, Literal y) const;

 private:
  struct Member {
    uint32_t node;
    uint8_t roots;  // Which of the two reach it.
    bool is_leaf;
  };
  // The window as it was at some moment of its growth.
  struct Stage {
    size_t num_expanded = 0;
    size_t num_members = 0;
  };

  bool contains(uint32_t node) const {
    return places_[node] < members_.size() && members_[places_[node]].node == node;
  }
  Block table(Literal literal) const {
    return tables_[places_[node_of(literal)]].negated_if(is_negated(literal));
  }
  Stage stage() const { return {expanded_.size(), members_.size()}; }

  void clear();
  void reach(uint32_t node, uint8_t roots);
  bool expand_best_leaf();
  uint32_t rank_of(uint32_t leaf) const;
  void choose_cut(Stage stage);
  void compute_tables(uint32_t block);
  bool tables_agree(Literal x, Literal y, Stage stage);
  void add_fanouts(uint32_t node);
  void assume_cone(sat::Deriver& deriver, uint32_t node, uint64_t& done) const;

  const Graph& graph_;
  std::vector<uint8_t> places_;  // By node: where it is in `members_`, if it is.
  std::vector<Member> members_;
  std::vector<uint32_t> leaves_;
  std::vector<uint32_t> expanded_;
  std::vector<uint32_t> order_;  // Of the chosen stage: its gates, and the places of its leaves.
  std::vector<uint32_t> cut_;
  std::vector<Block> tables_;
  std::vector<Block> variable_tables_;
};

}  // namespace tcsexam::cec
