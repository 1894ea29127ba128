// Symmetric distances between a few cities, as exact integers.
#pragma once

#include <vector>

#include "combinatorics/graph.h"
#include "witness/table.h"
#include "witness/violations.h"

namespace tcsexam {

// Distances are below 2^kMaxCostBits, so that sums of them stay far from overflow.
constexpr int kMaxCostBits = 96;

struct Costs {
  size_t cities = 0;
  std::vector<Int128> entries;

  Int128 at(size_t from, size_t to) const { return entries[from * cities + to]; }
};

// A square table times a common factor. Rejects one that is not symmetric, or not zero on its
// diagonal.
Costs read_cost_matrix(const Table& table);
// The sums of the absolute differences between rows of two coordinates, times a common factor.
Costs read_rectilinear_costs(const Table& table);
// Shortest paths. Rejects a graph that is not connected.
Costs path_lengths(const SparseGraph& graph);

// Adds every two cities whose distance is not positive.
void find_nonpositive_costs(const Costs& costs, Violations& found);
// Adds every (from, via, to) with `from` below `to` for which the detour is shorter.
void find_shortcuts(const Costs& costs, Violations& found, Meter& meter);

}  // namespace tcsexam
