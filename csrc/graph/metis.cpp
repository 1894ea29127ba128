#include "graph/metis.h"

#include <algorithm>
#include <iterator>
#include <vector>

namespace tcsexam {
namespace {

constexpr char kMetisComment = '%';

MetisGraph read_lists(const Text& text, size_t entries_per_edge) {
  Scanner in(text, Layout::kLines);
  in.next_line(kMetisComment);
  const char* header = in.position();
  MetisGraph graph;
  graph.num_vertices = in.integer("the number of vertices", 0, kMaxVertices);
  const size_t num_edges = in.integer("the number of edges", 0, kMaxEdges);
  if (in.has_token()) in.integer("the format code of a graph without weights", 0, 0);
  in.end_line();

  graph.neighbours.reserve_for(in, graph.num_vertices);
  PlainLines plain(in);
  const auto take = [&](const NumberLines& lines) {
    return graph.neighbours.take_rows(lines, graph.num_vertices, graph.num_vertices);
  };
  while (graph.neighbours.num_rows() < graph.num_vertices && !in.rest().empty()) {
    if (in.peek() == kMetisComment) {
      in.skip_line();
    } else if (!plain.offer(take)) {
      graph.neighbours.read_row(in, graph.num_vertices);
    }
  }
  if (in.next_line(kMetisComment)) {
    in.fail_wanting(concat("the end of the file after ", graph.num_vertices, " vertices"));
  }
  const size_t num_entries = graph.neighbours.entries().size();
  if (num_entries != entries_per_edge * num_edges) {
    in.fail_at(header, "found ", num_entries, " neighbours in the lists, wanted ",
               entries_per_edge * num_edges, " for ", num_edges, " edges");
  }
  return graph;
}

uint64_t hash_arc(uint64_t from, uint64_t to) {
  constexpr uint64_t kOddMultiplier = 0x9e3779b97f4a7c15;
  uint64_t bits = (from << 32 | to) * kOddMultiplier;
  bits = (bits ^ bits >> 32) * kOddMultiplier;
  return bits ^ bits >> 32;
}

// Compares a 64-bit fingerprint of the arcs with that of their reverses, which needs no random
// access. It is a guard against a damaged instance, and no answer has any influence on it.
bool looks_symmetric(const Adjacency& neighbours) {
  uint64_t balance = 0;
  for (Vertex vertex = 0; vertex < neighbours.num_rows(); ++vertex) {
    for (const Vertex other : neighbours[vertex]) {
      balance += hash_arc(vertex, other) - hash_arc(other, vertex);
    }
  }
  return balance == 0;
}

void require_symmetric(const Text& text, const Adjacency& neighbours) {
  std::vector<std::pair<Vertex, Vertex>> arcs, reverses, unmatched;
  for (Vertex vertex = 0; vertex < neighbours.num_rows(); ++vertex) {
    for (const Vertex other : neighbours[vertex]) {
      arcs.emplace_back(vertex, other);
      reverses.emplace_back(other, vertex);
    }
  }
  std::ranges::sort(arcs);
  std::ranges::sort(reverses);
  std::ranges::set_difference(arcs, reverses, std::back_inserter(unmatched));
  if (unmatched.empty()) return;
  const auto [vertex, other] = unmatched.front();
  reject(text.name(), ": vertex ", vertex + 1, " lists ", other + 1, " more often than ", other + 1,
         " lists ", vertex + 1, ", wanted each edge at both ends");
}

}  // namespace

MetisGraph read_metis_digraph(const Text& text) {
  return read_lists(text, 1);
}

MetisGraph read_metis_graph(const Text& text) {
  MetisGraph graph = read_lists(text, 2);
  if (!looks_symmetric(graph.neighbours)) require_symmetric(text, graph.neighbours);
  return graph;
}

}  // namespace tcsexam
