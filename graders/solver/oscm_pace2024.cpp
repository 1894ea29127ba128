// One-sided crossing minimisation. The edges are listed by the place of their free ends, and for
// each of those by their fixed ends. Two of them cross exactly if their fixed ends are then out of
// order. That takes O(m log n) time, and the count stays below m * m / 2, which fits 64 bits.
#include <algorithm>
#include <utility>

#include "base/plain_blanks.h"
#include "grading/grader.h"
#include "graph/edge_list.h"
#include "graph/edge_order.h"
#include "graph/inversions.h"
#include "graph/renumbering.h"
#include "graph/vertex_set.h"

namespace tcsexam {
namespace {

class CrossingMinimisation final : public Instance {
 public:
  explicit CrossingMinimisation(const InstanceFiles& files) {
    Scanner in(*files[0], Layout::kLines);
    open_header(in, "p", "ocr");
    num_fixed_ = in.integer("the size of the fixed layer", 0, kMaxVertices);
    num_free_ = in.integer("the size of the free layer", 0, kMaxVertices - num_fixed_);
    const int64_t num_edges = in.integer("the number of edges", 0, kMaxEdges);
    in.end_line();
    edges_ = read_edge_lines(in, num_fixed_ + num_free_, num_edges);
    put_lower_first(edges_);
    for (const auto [fixed, free] : edges_) {
      if (fixed >= num_fixed_ || free < num_fixed_) {
        reject(files[0]->name(), ": both ends of the edge ", fixed + 1, "-", free + 1,
               " lie in one layer");
      }
    }
    if (is_sparse(num_fixed_ + num_free_, edges_.size())) numbers_ = Renumbering(edges_);
    count_degrees();
    sort_by_first(edges_, fixed_bound_);
  }

  Outcome check(const Answer& answer, const Control& control) const override {
    BigVector<uint32_t> next_place(degrees_.size());
    uint32_t num_placed = 0;
    for (const Vertex listed : read_order(answer.text)) {
      const Vertex free = numbers_.find(num_fixed_ + listed).value_or(kNoVertex) - fixed_bound_;
      if (free >= degrees_.size()) continue;
      next_place[free] = std::exchange(num_placed, num_placed + degrees_[free]);
    }
    BigVector<Vertex> fixed_ends(edges_.size());
    for (const auto [fixed, free] : edges_) fixed_ends[next_place[free]++] = fixed;
    return static_cast<int64_t>(count_inversions(fixed_ends, fixed_bound_, control));
  }

 private:
  void count_degrees() {
    Vertex fixed_bound = 0, bound = 0;
    for (const auto [fixed, free] : edges_) {
      fixed_bound = std::max(fixed_bound, fixed + 1);
      bound = std::max(bound, free + 1);
    }
    degrees_.assign(bound - fixed_bound, 0);
    for (Edge& edge : edges_) ++degrees_[edge.second -= fixed_bound];
    fixed_bound_ = fixed_bound;
  }

  BigVector<Vertex> read_order(const Text& text) const {
    const PlainBlanks plain(text);
    Scanner in(plain.text(), Layout::kLines);
    BigVector<Vertex> order;
    order.reserve(in.room_for(num_free_));
    VertexSet listed(num_free_);
    while (in.next_line()) {
      const Vertex vertex = in.index("a vertex of the free layer", num_free_, num_fixed_ + 1);
      if (!listed.insert(vertex)) in.fail("vertex ", num_fixed_ + vertex + 1, " is listed twice");
      in.end_line();
      order.push_back(vertex);
    }
    if (const std::optional<Vertex> vertex = listed.first_missing()) {
      reject(text.name(), ": vertex ", num_fixed_ + *vertex + 1, " is missing");
    }
    return order;
  }

  Vertex num_fixed_;
  Vertex num_free_;
  Renumbering numbers_;    // What follows has the new numbers.
  Vertex fixed_bound_;     // No edge reaches a fixed vertex from here on.
  BigVector<Edge> edges_;  // Sorted by their fixed ends. The free ends count from fixed_bound_.
  BigVector<uint32_t> degrees_;  // By free vertex, up to the last that has an edge.
};

const Registration<CrossingMinimisation> registration("oscm-pace2024");

}  // namespace
}  // namespace tcsexam
