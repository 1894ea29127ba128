// Compares outputs by decision diagrams, over free variables where the two circuits share nodes.
//
// This needs no structure to be recognised, so it serves optimised adders, comparators and parity
// trees. Equal diagrams are a proof. Unequal ones may come from variables that are not in fact
// independent, and then the window is deepened.
#pragma once

#include "cec/algebra/cell_graph.h"
#include "cec/algebra/meter.h"
#include "cec/equal_literals.h"
#include "cec/tuning.h"

namespace tcsexam::cec {

// Joins the nodes that it finds equal.
void join_by_diagrams(const CellGraph& graph, EqualLiterals& classes, const AlgebraOptions& options,
                      Meter& meter);

}  // namespace tcsexam::cec
