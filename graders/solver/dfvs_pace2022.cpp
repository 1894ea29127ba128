// Directed feedback vertex set. The rest of the graph is acyclic exactly if removing sources, again
// and again, uses it up. If some of it stays, a depth-first search finds a cycle for the message.
// That search could decide alone, but on large graphs it waits for memory at every step.
#include <algorithm>
#include <vector>

#include "grading/grader.h"
#include "graph/metis.h"
#include "graph/vertex_set.h"

namespace tcsexam {
namespace {

// Adds every vertex to `removed` that no cycle among the others leads to.
void remove_sources(const Adjacency& heads_of, VertexSet& removed) {
  // Vertices past the last row have no arcs to remove, and share a count that never reaches zero.
  const Vertex num_rows = heads_of.num_rows();
  BigVector<uint32_t> in_degrees(num_rows + 1, 0);
  in_degrees[num_rows] = 1;
  for (Vertex tail = 0; tail < num_rows; ++tail) {
    if (removed.contains(tail)) {
      ++in_degrees[tail];  // Nor does this one.
      continue;
    }
    for (const Vertex head : heads_of[tail]) ++in_degrees[std::min(head, num_rows)];
  }

  BigVector<Vertex> sources(num_rows + 1);
  size_t count = 0;
  const auto add_if = [&](bool is_source, Vertex vertex) {
    sources[count] = vertex;
    count += is_source;
  };
  for (Vertex vertex = 0; vertex < num_rows; ++vertex) add_if(in_degrees[vertex] == 0, vertex);
  for (size_t place = 0; place < count; ++place) {
    heads_of.prefetch({sources.data(), count}, place);
    removed.insert(sources[place]);
    for (const Vertex head : heads_of[sources[place]]) {
      add_if(--in_degrees[std::min(head, num_rows)] == 0, head);
    }
  }
}

struct Step {
  Vertex vertex;
  uint32_t num_arcs_tried;
};

// The end of the path from `vertex` on, and that vertex again.
std::vector<Vertex> close_cycle(const BigVector<Step>& path, Vertex vertex) {
  std::vector<Vertex> cycle;
  for (auto step = std::ranges::find(path, vertex, &Step::vertex); step != path.end(); ++step) {
    cycle.push_back(step->vertex);
  }
  cycle.push_back(vertex);
  return cycle;
}

// A cycle that avoids the vertices in `finished`, or nothing.
std::vector<Vertex> find_cycle(const MetisGraph& graph, VertexSet finished) {
  VertexSet entered(graph.num_vertices);
  BigVector<Step> path;
  for (Vertex root = 0; root < graph.neighbours.num_rows(); ++root) {
    if (finished.contains(root)) continue;
    entered.insert(root);
    path.push_back({root, 0});
    while (!path.empty()) {
      Step& step = path.back();
      const std::span<const Vertex> heads = graph.neighbours[step.vertex];
      size_t arc = step.num_arcs_tried;
      while (arc < heads.size() && finished.contains(heads[arc])) ++arc;
      if (arc == heads.size()) {
        finished.insert(step.vertex);
        path.pop_back();
        continue;
      }
      if (!entered.insert(heads[arc])) return close_cycle(path, heads[arc]);
      step.num_arcs_tried = arc + 1;
      path.push_back({heads[arc], 0});
    }
  }
  return {};
}

class FeedbackVertexSet final : public Instance {
 public:
  explicit FeedbackVertexSet(const InstanceFiles& files) : graph_(read_metis_digraph(*files[0])) {}

  Outcome check(const Answer& answer, const Control&) const override {
    Scanner in(answer.text, Layout::kLines);
    VertexSet deleted(graph_.num_vertices);
    while (in.next_line()) {
      const Vertex vertex = in.index("a vertex", graph_.num_vertices);
      if (!deleted.insert(vertex)) in.fail("vertex ", vertex + 1, " is listed twice");
      in.end_line();
    }
    VertexSet removed = deleted;
    remove_sources(graph_.neighbours, removed);
    const std::vector<Vertex> cycle = find_cycle(graph_, std::move(removed));
    if (!cycle.empty()) {
      reject(answer.text.name(), ": the cycle ", list_vertices(cycle, " -> "), " remains");
    }
    return deleted.size();
  }

 private:
  MetisGraph graph_;
};

const Registration<FeedbackVertexSet> registration("dfvs-pace2022");

}  // namespace
}  // namespace tcsexam
