// Latin squares and their orthogonality. The squares lie one after another, row by row, and every
// entry is below the order.
#pragma once

#include "witness/meter.h"
#include "witness/violations.h"

namespace tcsexam {

// Adds every cell that repeats an earlier one: within a row or a column of a square, or, for two
// squares, in its pair of symbols. The culprit is the two squares (one square twice, if it is not
// Latin), and then the row and the column of the earlier cell and of the later.
void find_repeated_cells(const uint8_t* entries, size_t num_squares, size_t order,
                         Violations& found, Meter& meter);

}  // namespace tcsexam
