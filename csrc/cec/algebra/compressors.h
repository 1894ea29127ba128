// Turns 4:2 compressors into two adders each.
//
// A compressor takes the exclusive-or of its five bits in a balanced tree, so its first carry has
// no sum beside it, and its second does not read that sum. Both are put right here.
#pragma once

#include "cec/algebra/cell_graph.h"
#include "cec/algebra/meter.h"

namespace tcsexam::cec {

// Moves `images` on to the result.
CellGraph with_compressors_split(CellGraph graph, Images& images, Meter& meter);

}  // namespace tcsexam::cec
