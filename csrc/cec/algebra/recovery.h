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

}  // namespace tcsexam::cec
