#include "graph/edge_order.h"

#include <algorithm>
#include <numeric>

#include "base/cpu.h"
#include "graph/renumbering.h"

namespace tcsexam {
namespace {

template <Vertex Edge::* kEnd>
void counting_sort(BigVector<Edge>& edges, Vertex bound) {
  if (is_sparse(bound, edges.size())) {
    std::ranges::stable_sort(edges, {}, kEnd);
    return;
  }
  BigVector<uint32_t> starts(size_t{bound} + 1, 0);
  for (const Edge edge : edges) ++starts[edge.*kEnd + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  BigVector<Edge> sorted(edges.size());
  for (const Edge edge : edges) sorted[starts[edge.*kEnd]++] = edge;
  edges = std::move(sorted);
}

[[gnu::always_inline]] inline Vertex turn(std::span<Edge> edges) {
  Vertex bound = 0;
  for (Edge& edge : edges) {
    const Vertex lower = std::min(edge.first, edge.second);
    edge = {lower, edge.first ^ edge.second ^ lower};  // With std::max, compilers branch.
    bound = std::max(bound, edge.second + 1);
  }
  return bound;
}

#if TCSEXAM_HAS_AVX2
TCSEXAM_AVX2 Vertex turn_avx2(std::span<Edge> edges) {
  return turn(edges);
}
#endif

}  // namespace

Vertex put_lower_first(std::span<Edge> edges) {
#if TCSEXAM_HAS_AVX2
  if (use_avx2()) return turn_avx2(edges);
#endif
  return turn(edges);
}

void sort_by_first(BigVector<Edge>& edges, Vertex bound) {
  if (!std::ranges::is_sorted(edges, {}, &Edge::first)) counting_sort<&Edge::first>(edges, bound);
}

void sort_by_key(BigVector<Edge>& edges, Vertex bound) {
  if (std::ranges::is_sorted(edges, {}, [](Edge edge) { return key_of(edge); })) return;
  counting_sort<&Edge::second>(edges, bound);
  counting_sort<&Edge::first>(edges, bound);
}

}  // namespace tcsexam
