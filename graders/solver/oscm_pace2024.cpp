// One-sided crossing minimisation. The free vertices are placed from left to right, and each of
// their edges crosses the edges placed before that end further right in the fixed layer. That takes
// O(m log n) time, and the sum stays below m * m / 2, which fits 64 bits.
#include <algorithm>

#include "base/plain_blanks.h"
#include "grading/grader.h"
#include "graph/adjacency.h"
#include "graph/edge_list.h"
#include "graph/rank_counter.h"
#include "graph/vertex_set.h"

namespace tcsexam {
namespace {

constexpr size_t kVerticesPerPoll = 1 << 16;

class CrossingMinimisation final : public Instance {
 public:
  explicit CrossingMinimisation(const InstanceFiles& files) {
    Scanner in(*files[0], Layout::kLines);
    open_header(in, "p", "ocr");
    num_fixed_ = in.integer("the size of the fixed layer", 0, kMaxVertices);
    num_free_ = in.integer("the size of the free layer", 0, kMaxVertices - num_fixed_);
    const int64_t num_edges = in.integer("the number of edges", 0, kMaxEdges);
    in.end_line();
    BigVector<Edge> edges = read_edge_lines(in, num_fixed_ + num_free_, num_edges);
    for (Edge& edge : edges) {
      const Vertex fixed = std::min(edge.first, edge.second);
      const Vertex free = std::max(edge.first, edge.second);
      if (fixed >= num_fixed_ || free < num_fixed_) {
        reject(files[0]->name(), ": both ends of the edge ", fixed + 1, "-", free + 1,
               " lie in one layer");
      }
      fixed_bound_ = std::max(fixed_bound_, fixed + 1);
      edge = {free - num_fixed_, fixed};
    }
    fixed_ends_ = Adjacency(edges, Adjacency::Listing::kAtFirst);
  }

  Outcome check(const Answer& answer, const Control& control) const override {
    const BigVector<Vertex> order = read_order(answer.text);
    RankCounter placed(fixed_bound_);
    int64_t crossings = 0;
    for (size_t place = 0; place < order.size(); ++place) {
      if (place % kVerticesPerPoll == 0) control.poll();
      fixed_ends_.prefetch(order, place);
      const std::span<const Vertex> ends = fixed_ends_[order[place]];
      for (const Vertex end : ends) crossings += placed.count_above(end);
      for (const Vertex end : ends) placed.insert(end);
    }
    return crossings;
  }

 private:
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
  Vertex fixed_bound_ = 0;  // No edge reaches a fixed vertex from here on.
  Adjacency fixed_ends_;    // By free vertex, counted from 0.
};

const Registration<CrossingMinimisation> registration("oscm-pace2024");

}  // namespace
}  // namespace tcsexam
