// The circuits as they were given, and what the merges since have proved about their nodes.
//
// Merging takes nodes of one circuit into the other, and drops outputs. Both break up the adders
// and words that algebra needs, so it starts again from here.
#pragma once

#include <cstdint>
#include <vector>

#include "cec/equal_literals.h"
#include "cec/network.h"

namespace tcsexam::cec {

class Lineage {
 public:
  explicit Lineage(Network original);

  const Network& original() const { return original_; }
  // The original node with the function of a node of the present network.
  uint32_t origin(uint32_t node) const { return origins_[node]; }
  // The literal of the lowest original node that is known to equal this one.
  Literal lowest_equal(Literal literal) { return classes_.lowest(literal); }

  void join(Literal x, Literal y) { classes_.join(x, y); }

  // The present network is replaced by its reduction.
  void follow(const Reduction& reduction);

 private:
  Network original_;
  std::vector<uint32_t> origins_;
  EqualLiterals classes_;
};

}  // namespace tcsexam::cec
