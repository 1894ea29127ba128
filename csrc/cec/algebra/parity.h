// Compares trees of exclusive-ors over GF(2), as parity and CRC logic has them.
#pragma once

#include "cec/algebra/cell_graph.h"
#include "cec/algebra/meter.h"
#include "cec/equal_literals.h"

namespace tcsexam::cec {

// Joins the sums that come down to the same set of other nodes.
void join_equal_parities(const CellGraph& graph, EqualLiterals& classes, Meter& meter);

}  // namespace tcsexam::cec
