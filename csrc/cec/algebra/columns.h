// Guesses, for each node that could be a sum bit of an adder, the operand bits of its column.
//
// Sum and operands determine the carry into the column, whether or not a node computes it. So the
// guesses can be looked up by that carry's signature. None of them is believed without proof.
#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include "cec/algebra/cell_graph.h"

namespace tcsexam::cec {

// Up to two operand bits. One that is missing is kFalse.
struct Column {
  Literal x = kFalse;
  Literal y = kFalse;

  auto operator<=>(const Column&) const = default;
};

class ColumnIndex {
 public:
  // With an empty column, the node may be the carry itself.
  struct Guess {
    uint64_t key;
    uint32_t node;
    Column column;

    auto operator<=>(const Guess&) const = default;
  };

  ColumnIndex(const CellGraph& graph, const Signatures& signatures);

  // Those with this carry or with its complement, ordered by node.
  std::span<const Guess> with_carry(const Block& carry) const;

 private:
  size_t bucket_of(uint64_t key) const { return key % (starts_.size() - 1); }

  std::vector<Guess> guesses_;
  std::vector<uint32_t> starts_;  // By bucket.
};

}  // namespace tcsexam::cec
