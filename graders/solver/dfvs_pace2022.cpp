// Directed feedback vertex set. A depth-first search that avoids the deleted vertices meets a
// vertex of its own path exactly if a cycle remains, and the path then shows the cycle.
#include <algorithm>
#include <vector>

#include "grading/grader.h"
#include "graph/metis.h"
#include "graph/vertex_set.h"

namespace tcsexam {
namespace {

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
    const std::vector<Vertex> cycle = find_cycle(graph_, deleted);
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
