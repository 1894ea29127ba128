// The order in which the nodes of a graph are rewritten. It decides how large the polynomial gets.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cec/algebra/cell_graph.h"

namespace tcsexam::cec {

// By node: kSideA and kSideB for the circuits whose outputs need it, or the carry beside it.
std::vector<uint8_t> sides_of(const CellGraph& graph);
// By node: the most cells on a path from an input.
std::vector<uint32_t> levels_of(const CellGraph& graph);

// All nodes but the constant, with readers before what they read, and the inputs last. The cells of
// a group stay together, with the sum first.
std::vector<uint32_t> rewriting_order(const CellGraph& graph, std::span<const uint8_t> sides,
                                      std::span<const uint32_t> levels);

}  // namespace tcsexam::cec
