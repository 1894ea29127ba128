// Dominating set. The graph has all the vertices of its header, so isolated ones must be chosen.
#include "grading/grader.h"
#include "graph/edge_list.h"
#include "graph/vertex_set.h"

namespace tcsexam {
namespace {

class DominatingSet final : public Instance {
 public:
  explicit DominatingSet(const InstanceFiles& files) : graph_(read_pace_graph(*files[0], "ds")) {}

  Outcome check(const Answer& answer, const Control&) const override {
    const VertexSet chosen = read_counted_vertices(answer.text, graph_.num_vertices);
    VertexSet dominated = chosen;
    for (const auto [first, second] : graph_.edges) {
      dominated.insert_if(chosen.contains(first), second);
      dominated.insert_if(chosen.contains(second), first);
    }
    if (const std::optional<Vertex> vertex = dominated.first_missing()) {
      reject(answer.text.name(), ": vertex ", *vertex + 1,
             " is not chosen and has no chosen neighbour");
    }
    return chosen.size();
  }

 private:
  EdgeList graph_;
};

const Registration<DominatingSet> registration("ds-pace2025");

}  // namespace
}  // namespace tcsexam
