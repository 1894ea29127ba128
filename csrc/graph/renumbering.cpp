#include "graph/renumbering.h"

#include <algorithm>

namespace tcsexam {

Renumbering::Renumbering(std::span<Edge> edges) {
  originals_.reserve(2 * edges.size());
  for (const auto [first, second] : edges) originals_.insert(originals_.end(), {first, second});
  std::ranges::sort(originals_);
  originals_.erase(std::ranges::unique(originals_).begin(), originals_.end());
  for (Edge& edge : edges) edge = {*find(edge.first), *find(edge.second)};
}

std::optional<Vertex> Renumbering::find(Vertex vertex) const {
  if (originals_.empty()) return vertex;
  const auto found = std::ranges::lower_bound(originals_, vertex);
  if (found == originals_.end() || *found != vertex) return std::nullopt;
  return found - originals_.begin();
}

}  // namespace tcsexam
