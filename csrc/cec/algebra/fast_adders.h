// Turns adders of any architecture into ripple-carry adders.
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
