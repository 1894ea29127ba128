// Bit-parallel simulation of a network. It can show a difference, and never proves anything.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "base/big_vector.h"
#include "cec/block.h"
#include "cec/network.h"

namespace tcsexam::cec {

class Simulator {
 public:
  explicit Simulator(const Network& network);

  // To be filled before each run.
  std::span<Block> inputs() { return inputs_; }
  // A large network takes half of the columns at a time, since its values are most of the memory.
  uint32_t num_passes() const { return Block::kWords / num_words_; }
  // Returns a pattern on which an output pair differs.
  std::optional<Counterexample> run(uint32_t pass);

  // The columns of the last pass, repeated so that they fill a block.
  Block value(Literal literal) const {
    const uint64_t* low = &values_[size_t{node_of(literal)} * num_words_];
    const uint64_t* high = low + num_words_ - 2;
    return Block{low[0], low[1], high[0], high[1]}.negated_if(is_negated(literal));
  }
  // The columns of the inputs that these first columns of value() stand for.
  Block input_columns(Block columns, uint32_t pass) const {
    std::rotate(columns.words.begin(), columns.words.begin() + pass * num_words_,
                columns.words.end());
    return columns;
  }

 private:
  template <uint32_t kWords>
  void evaluate(uint32_t pass);

  const Network& network_;
  const uint32_t num_words_;  // For each node.
  std::vector<Block> inputs_;
  BigVector<uint64_t> values_;
};

}  // namespace tcsexam::cec
