// Numbers the vertices in use from 0, in their order.
//
// An isolated vertex takes no room in a file, so a few bytes can name a very high one. Code that
// keeps a table by vertex renumbers such a graph first, and its memory then follows the file's
// size.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "graph/edge.h"

namespace tcsexam {

// Whether a table for all vertices below `bound` would be far larger than so many edges.
inline bool is_sparse(Vertex bound, size_t num_edges) {
  constexpr size_t kFreeVertices = 1 << 16;
  constexpr size_t kVerticesPerEdge = 4;
  return bound > kFreeVertices + kVerticesPerEdge * num_edges;
}

class Renumbering {
 public:
  // Leaves every number as it is.
  Renumbering() = default;
  // Rewrites the ends of the edges.
  explicit Renumbering(std::span<Edge> edges);

  // How many vertices are in use.
  Vertex size() const { return originals_.size(); }
  Vertex original(Vertex vertex) const { return originals_.empty() ? vertex : originals_[vertex]; }
  // The new number of a vertex. Empty if no edge has it.
  std::optional<Vertex> find(Vertex vertex) const;

 private:
  std::vector<Vertex> originals_;
};

}  // namespace tcsexam
