// Finds adders of any architecture, as chains of columns.
//
// A chain starts at a sum cell and grows a column at a time. For each carry that the column could
// give, simulation suggests the sums of the next column. A suggestion is proved with decision
// diagrams whose variables are the chain's operand bits, so whatever computes those plays no part,
// and the diagrams of an adder stay linear in its width.
#pragma once

#include <cstdint>
#include <vector>

#include "cec/algebra/cell_graph.h"
#include "cec/algebra/columns.h"
#include "cec/algebra/meter.h"
#include "cec/tuning.h"

namespace tcsexam::cec {

constexpr uint32_t kNoStep = UINT32_MAX;

// A column gives its carry as the majority of its two bits and the carry in, or as the AND of its
// bits' sum and the carry in. Either has four polarities, up to the complement.
constexpr uint32_t kPolarities = 4;
constexpr uint32_t kVariants = 2 * kPolarities;

inline bool is_majority(uint32_t variant) {
  return variant < kPolarities;
}

// `odd` is the exclusive-or of the column's bits. The four may be literals or diagrams.
inline Cell carry_cell(uint32_t variant, Literal x, Literal y, Literal odd, Literal carry) {
  const bool first = variant & 1;
  const bool second = variant & 2;
  if (is_majority(variant)) return Cell::majority(x ^ first, y ^ second, carry);
  return Cell::both(odd ^ first, carry ^ second);
}

// A column of a chain, with the nodes that were proved to be its sum and its carry out.
struct Step {
  Column column;
  std::vector<Literal> sums{};
  std::vector<Literal> carries{};
  std::vector<uint32_t> free{};  // The nodes that became variables of the diagrams here, in order.
  uint32_t variant = kVariants;
  uint32_t next = kNoStep;
  uint32_t gain = 0;  // How many columns, from here on, differ from the graph's own cells.
};

struct Chain {
  Literal carry;  // Into its first column.
  std::vector<Step> steps;
};

// Those that are not ripple-carry already. They may overlap.
std::vector<Chain> find_chains(const CellGraph& graph, const AlgebraOptions& options, Meter& meter);

}  // namespace tcsexam::cec
