#include "independent.h"

std::vector<int> strong_search(const Graph& graph) {
  Graph complement(graph.size());
  for (size_t a = 0; a < graph.size(); ++a) {
    for (size_t b = 0; b < graph.size(); ++b) {
      if (a != b && !std::binary_search(graph[a].begin(), graph[a].end(), b))
        complement[a].push_back(b);
    }
  }
  return large_independent_set(complement);
}
