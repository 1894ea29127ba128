// Classes of literals that are known to be equal: a union-find that keeps track of negation.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "circuit/aig.h"

namespace tcsexam::cec {

class EqualLiterals {
 public:
  explicit EqualLiterals(uint32_t num_nodes) : parents_(num_nodes) {
    for (uint32_t node = 0; node < num_nodes; ++node) parents_[node] = literal_of(node);
  }

  void add_node() { parents_.push_back(literal_of(static_cast<uint32_t>(parents_.size()))); }

  Literal lowest(Literal literal) {
    while (parent(literal) != literal) {
      parents_[node_of(literal)] = parent(parents_[node_of(literal)]);
      literal = parent(literal);
    }
    return literal;
  }

  void join(Literal x, Literal y) {
    const auto [low, high] = std::minmax({lowest(x), lowest(y)});
    if (node_of(low) != node_of(high)) parents_[node_of(high)] = low ^ is_negated(high);
  }

 private:
  Literal parent(Literal literal) const { return parents_[node_of(literal)] ^ is_negated(literal); }

  std::vector<Literal> parents_;
};

}  // namespace tcsexam::cec
