// Hitting set. A chosen vertex that lies in no set is useless, but legal and charged.
#include "grading/grader.h"
#include "graph/adjacency.h"
#include "graph/edge_list.h"
#include "graph/vertex_set.h"

namespace tcsexam {
namespace {

class HittingSet final : public Instance {
 public:
  explicit HittingSet(const InstanceFiles& files) {
    Scanner in(*files[0], Layout::kLines);
    open_header(in, "p", "hs");
    num_vertices_ = in.integer("the number of vertices", 0, kMaxVertices);
    const size_t num_sets = in.integer("the number of sets", 0, kMaxEdges);
    in.end_line();
    sets_.reserve_for(in, num_sets);
    PlainLines plain(in);
    const auto take = [&](const NumberLines& lines) {
      return lines.none_is_empty() && sets_.take_rows(lines, num_vertices_, num_sets);
    };
    while (sets_.num_rows() < num_sets) {
      next_promised_line(in, kComment, sets_.num_rows(), num_sets, "sets");
      if (!plain.offer(take)) sets_.read_row(in, num_vertices_);
    }
    end_promised_lines(in, kComment, num_sets, "sets");
  }

  Outcome check(const Answer& answer, const Control&) const override {
    const VertexSet chosen = read_counted_vertices(answer.text, num_vertices_);
    for (size_t set = 0; set < sets_.num_rows(); ++set) {
      bool is_hit = false;
      for (const Vertex member : sets_[set]) is_hit |= chosen.contains(member);
      if (!is_hit) {
        reject(answer.text.name(), ": set ", set + 1, ", {", list_vertices(sets_[set], ", "),
               "}, has no chosen vertex");
      }
    }
    return chosen.size();
  }

 private:
  Vertex num_vertices_;
  Adjacency sets_;
};

const Registration<HittingSet> registration("hs-pace2025");

}  // namespace
}  // namespace tcsexam
