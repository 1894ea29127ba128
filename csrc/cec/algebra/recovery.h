// Finds the sums and carries in a graph of AND gates.
//
// They are recognised by their truth tables over cuts of up to three leaves, so the shape of the
// gates does not matter, and each new cell has exactly the function of the node that it replaces.
#pragma once

#include "cec/algebra/cell_graph.h"
#include "cec/algebra/meter.h"

namespace tcsexam::cec {

// Moves `images` on to the result.
CellGraph recover_cells(const CellGraph& gates, Images& images, Meter& meter);

// Two carries that exclude each other may still be added by a half adder. Its sum then passes for
// the majority that both come from, and its false carry reads what is no operand. This drops such
// gates. It also takes carries from 4:2 compressors, so it serves only for a second attempt.
CellGraph without_false_gates(const CellGraph& gates, Images& images, Meter& meter);

}  // namespace tcsexam::cec
