// Short cycles of simple graphs.
#pragma once

#include "combinatorics/graph.h"
#include "witness/violations.h"

namespace tcsexam {

// The length of the shortest cycle, or 0 if there is none. The search may end at any cycle that is
// shorter than `least`, and then returns that one's length.
size_t girth(const SparseGraph& graph, size_t least, Meter& meter);

// Adds every cycle shorter than `least`. The culprit is one's vertices, in order.
void find_short_cycles(const SparseGraph& graph, size_t least, Violations& found, Meter& meter);

// `ends` lists all the edges of the graph, which saves time, or is empty.
bool has_triangle_or_square(const BitMatrix& graph, const BigVector<int64_t>& ends, Meter& meter);

}  // namespace tcsexam
