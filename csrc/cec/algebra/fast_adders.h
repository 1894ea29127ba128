// Turns adders of any architecture into ripple-carry adders.
//
// A chain starts at a sum cell and grows a column at a time. For each carry that the column could
// give, simulation suggests the sums of the next column. A suggestion is proved with decision
// diagrams whose variables are the chain's operand bits, so whatever computes those plays no part,
// and the diagrams of an adder stay linear in its width.
#pragma once

#include "cec/algebra/cell_graph.h"
#include "cec/algebra/meter.h"
#include "cec/tuning.h"

namespace tcsexam::cec {

// Replaces the graph, and moves `images` on to the new one. Gives the most bits of any one adder
// that have changed.
uint32_t ripple_adders(CellGraph& graph, Images& images, const AlgebraOptions& options,
                       Meter& meter);

}  // namespace tcsexam::cec
