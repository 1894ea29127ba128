// Bit-parallel simulation of a network. It can show a difference, and never proves anything.
#pragma once

#include <optional>
#include <span>

#include "base/big_vector.h"
#include "cec/block.h"
#include "cec/network.h"

namespace tcsexam::cec {

class Simulator {
 public:
  explicit Simulator(const Network& network);

  // To be filled before each run.
  std::span<Block> inputs() { return {values_.data() + 1, network_.num_inputs}; }
  void run();

  Block value(Literal literal) const {
    return values_[node_of(literal)].negated_if(is_negated(literal));
  }
  // A pattern of the last run on which an output pair differs.
  std::optional<Counterexample> find_difference() const;

 private:
  const Network& network_;
  BigVector<Block> values_;
};

}  // namespace tcsexam::cec
