// Maximum clique. Each member must have all higher members among its neighbours, so a check reads
// only the members' own rows, and stops at the first that is too short.
#include <algorithm>
#include <vector>

#include "base/number_list.h"
#include "base/plain_blanks.h"
#include "grading/grader.h"
#include "graph/adjacency.h"
#include "graph/edge_list.h"
#include "graph/renumbering.h"
#include "graph/vertex_set.h"

namespace tcsexam {
namespace {

class MaxClique final : public Instance {
 public:
  explicit MaxClique(const InstanceFiles& files) {
    EdgeList graph = read_dimacs_graph(*files[0]);
    num_vertices_ = graph.num_vertices;
    remark_ = graph.remark();
    if (is_sparse(num_vertices_, graph.edges.size())) numbers_ = Renumbering(graph.edges);
    higher_neighbours_ = Adjacency(graph.edges, Adjacency::Listing::kAtLower);
  }

  Outcome check(const Answer& answer, const Control&) const override {
    std::vector<Vertex> members = read_members(answer.text, answer.allow_customary);
    std::ranges::sort(members);
    VertexSet adjacent(num_vertices_);
    for (auto member = members.begin(); member != members.end(); ++member) {
      for (const Vertex neighbour :
           higher_neighbours_[numbers_.find(*member).value_or(kNoVertex)]) {
        adjacent.insert(numbers_.original(neighbour));
      }
      for (const Vertex higher : std::span(member + 1, members.end())) {
        if (!adjacent.contains(higher)) {
          reject(answer.text.name(), ": the vertices ", *member + 1, " and ", higher + 1,
                 " are not adjacent");
        }
        adjacent.erase(higher);  // Only members are looked up, so other marks may stay.
      }
    }
    return members.size();
  }

  std::string_view remark() const override { return remark_; }

 private:
  std::vector<Vertex> read_members(const Text& text, bool is_customary) const {
    const PlainBlanks plain(text);
    Scanner in = list_scanner(plain.text(), is_customary);
    const size_t size = in.integer("the size of the clique", 1, num_vertices_);
    std::vector<Vertex> members;
    VertexSet listed(num_vertices_);
    while (members.size() < size) {
      const Vertex vertex = in.index("a vertex", num_vertices_);
      if (!listed.insert(vertex)) in.fail("vertex ", vertex + 1, " is listed twice");
      members.push_back(vertex);
    }
    in.end_file();
    return members;
  }

  Vertex num_vertices_;
  std::string_view remark_;
  Renumbering numbers_;
  Adjacency higher_neighbours_;  // By the new numbers.
};

const Registration<MaxClique> registration("maxclique-dimacs");

}  // namespace
}  // namespace tcsexam
