#include "independent.h"

std::vector<char> strong_search(const Graph& graph) {
  std::vector<char> is_out(graph.neighbours.size());
  for (const int vertex : large_independent_set(graph.neighbours)) is_out[vertex] = true;
  return is_out;
}
