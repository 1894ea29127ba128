// Vertex cover. The value is the number of vertex lines, so a repeated vertex is charged again.
#include "grading/grader.h"
#include "graph/edge_list.h"
#include "graph/vertex_set.h"

namespace tcsexam {
namespace {

class VertexCover final : public Instance {
 public:
  explicit VertexCover(const InstanceFiles& files) : graph_(read_pace_graph(*files[0], "td")) {}

  Outcome check(const Answer& answer, const Control&) const override {
    Scanner in(answer.text, Layout::kLines);
    open_header(in, "s", "vc");
    in.integer("the graph's number of vertices", graph_.num_vertices, graph_.num_vertices);
    const int64_t size = in.integer("the size of the cover", 0, kMaxInt32);
    in.end_line();
    VertexSet cover(graph_.num_vertices);
    for (int64_t count = 0; count < size; ++count) {
      next_promised_line(in, kComment, count, size, "vertices");
      cover.insert(in.index("a vertex", graph_.num_vertices));
      in.end_line();
    }
    end_promised_lines(in, kComment, size, "vertices");

    for (const auto [first, second] : graph_.edges) {
      // A sum, since a branch on the first end alone could not be predicted.
      if (cover.contains(first) + cover.contains(second) == 0) {
        reject(answer.text.name(), ": the edge ", first + 1, "-", second + 1, " is not covered");
      }
    }
    return size;
  }

 private:
  EdgeList graph_;
};

const Registration<VertexCover> registration("vc-pace2019");

}  // namespace
}  // namespace tcsexam
