// Graph colouring. The value is the number of distinct colours; the declared count is not used.
#include "base/number_list.h"
#include "base/plain_blanks.h"
#include "grading/grader.h"
#include "graph/edge_list.h"
#include "graph/vertex_set.h"

namespace tcsexam {
namespace {

// Any positive integer passes, however long.
Int128 read_declared_count(Scanner& in, bool is_customary) {
  const std::string_view token = in.peek_token();
  const std::optional<Int128> count = is_customary ? parse_whole_real(token) : parse_integer(token);
  if (count < 1) in.fail_wanting("the number of colours (a positive integer)");
  in.word("the number of colours");
  return *count;
}

class Colouring final : public Instance {
 public:
  explicit Colouring(const InstanceFiles& files) : graph_(read_dimacs_graph(*files[0])) {}

  Outcome check(const Answer& answer, const Control&) const override {
    const PlainBlanks plain(answer.text);
    Scanner in = list_scanner(plain.text(), answer.allow_customary);
    const Int128 declared = read_declared_count(in, answer.allow_customary);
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
    Outcome outcome = used.size();
    if (declared != Int128{used.size()})
      outcome.remark(concat("the file states ", declared, " colours"));
    return outcome;
  }

  std::string_view remark() const override { return graph_.remark(); }

 private:
  EdgeList graph_;
};

const Registration<Colouring> registration("coloring-dimacs");

}  // namespace
}  // namespace tcsexam
