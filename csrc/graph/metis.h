// Reads unweighted graphs in the format of METIS: `n m`, then a line of neighbours for each vertex.
//
// A blank line is a vertex without neighbours. Such lines may be missing at the end, and whatever
// follows line n is ignored; the count of entries shows that nothing was lost either way.
#pragma once

#include "graph/adjacency.h"

namespace tcsexam {

struct MetisGraph {
  Vertex num_vertices = 0;
  Adjacency neighbours;
};

// m counts the entries.
MetisGraph read_metis_digraph(const Text& text);

// Each of the m edges must be listed at both ends.
MetisGraph read_metis_graph(const Text& text);

}  // namespace tcsexam
