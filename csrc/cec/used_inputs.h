// Leaves out the inputs that nothing reads. A binary AIGER file of a few bytes can declare
// millions.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <vector>

#include "circuit/aig.h"

namespace tcsexam::cec {

class UsedInputs {
 public:
  // The circuits have equal numbers of inputs.
  explicit UsedInputs(std::initializer_list<const Aig*> circuits);

  size_t size() const { return nodes_.size(); }
  // One of the circuits, over the used inputs alone.
  Aig narrowed(const Aig& circuit) const;
  // Values for all inputs, from those of the used ones.
  std::vector<bool> widened(const std::vector<bool>& values) const;

 private:
  uint32_t num_inputs_;
  std::vector<uint32_t> nodes_;  // In order.
};

}  // namespace tcsexam::cec
