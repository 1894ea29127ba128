// Sorts edges in linear time, or by comparison where the vertices far outnumber them. Most files
// list them in order already, which costs one quick pass.
#pragma once

#include <span>

#include "base/big_vector.h"
#include "graph/edge.h"

namespace tcsexam {

// Orders edges by their first ends, and then by their second.
inline uint64_t key_of(Edge edge) {
  return uint64_t{edge.first} << 32 | edge.second;
}

// Turns each edge so that its lower end comes first. Returns one more than the highest end.
Vertex put_lower_first(std::span<Edge> edges);

// Edges with the same first end keep their order. All first ends are below `bound`.
void sort_by_first(BigVector<Edge>& edges, Vertex bound);

// All ends are below `bound`.
void sort_by_key(BigVector<Edge>& edges, Vertex bound);

}  // namespace tcsexam
