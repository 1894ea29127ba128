// Exhaustive search for cliques of one size.
#pragma once

#include "combinatorics/bits.h"
#include "witness/violations.h"

namespace tcsexam {

// Adds every clique of `size` vertices, which is at least 1. The culprit is the lexicographically
// first. The graph must be symmetric and free of loops.
void find_cliques(const BitMatrix& graph, size_t size, Violations& found, Meter& meter);

}  // namespace tcsexam
