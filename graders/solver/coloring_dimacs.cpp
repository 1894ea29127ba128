// Graph colouring. The value is the number of distinct colours; the declared count is not used.
#include "base/plain_blanks.h"
#include "grading/grader.h"
#include "graph/edge_list.h"
#include "graph/vertex_set.h"

namespace tcsexam {
namespace {

// Any positive integer passes, however long.
void skip_declared_count(Scanner& in) {
  const char* start = in.position();
  const std::optional<Int128> count = parse_integer(in.word("the number of colours"));
  if (count && *count >= 1) return;
  in.seek(start);
  in.fail_wanting("the number of colours (a positive integer)");
}

class Colouring final : public Instance {
 public:
  explicit Colouring(const InstanceFiles& files) : graph_(read_dimacs_graph(*files[0])) {}

  Outcome check(const Answer& answer, const Control&) const override {
    const PlainBlanks plain(answer.text);
    Scanner in(plain.text(), Layout::kFree);
    skip_declared_count(in);
    BigVector<uint32_t> colours;
    colours.reserve(in.room_for(graph_.num_vertices));
    for (Vertex vertex = 0; vertex < graph_.num_vertices; ++vertex) {
      colours.push_back(in.index("a vertex's colour", graph_.num_vertices));
    }
    in.end_file();

    for (const auto [first, second] : graph_.edges) {
      if (colours[first] == colours[second]) {
        reject(answer.text.name(), ": the adjacent vertices ", first + 1, " and ", second + 1,
               " both have colour ", colours[first] + 1);
      }
    }
    VertexSet used(graph_.num_vertices);
    for (const uint32_t colour : colours) used.insert(colour);
    return used.size();
  }

 private:
  EdgeList graph_;
};

const Registration<Colouring> registration("coloring-dimacs");

}  // namespace
}  // namespace tcsexam
