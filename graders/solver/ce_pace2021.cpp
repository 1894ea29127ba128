// Cluster editing, in linear time. The value is the number of edits, and none may repeat.
//
// The edges and the edits are sorted and merged. The leader of a vertex is the lowest among it and
// its neighbours. The clusters are complete and apart exactly if the ends of each edge have one
// leader, and there are as many edges as pairs with one leader. Each way to fail shows an induced
// path of three vertices.
#include <algorithm>
#include <array>
#include <numeric>

#include "base/plain_blanks.h"
#include "grading/grader.h"
#include "graph/edge_list.h"
#include "graph/edge_order.h"
#include "graph/renumbering.h"
#include "graph/vertex_set.h"

namespace tcsexam {
namespace {

// Distinct pairs of distinct vertices, with the lower first.
struct Pairs {
  Pairs(const Text& text, BigVector<Edge> pairs)
      : sorted(std::move(pairs)), bound(put_lower_first(sorted)) {
    sort_by_key(sorted, bound);
    uint64_t previous = 0;
    for (const Edge pair : sorted) {
      if (pair.first == pair.second) {
        reject(text.name(), ": vertex ", pair.first + 1, " is paired with itself");
      }
      if (key_of(pair) == previous) {
        reject(text.name(), ": the pair ", pair.first + 1, " ", pair.second + 1,
               " is listed twice");
      }
      previous = key_of(pair);
    }
  }

  BigVector<Edge> sorted;
  Vertex bound;  // No pair has a vertex from here on.
};

// Hands `visit` what is in exactly one of two sorted lists, a piece at a time. Which list comes
// next cannot be predicted, so no branch depends on it.
template <typename Visit>
void toggle(std::span<const Edge> edges, std::span<const Edge> edits, Visit visit) {
  std::array<Edge, 1024> piece;
  while (const size_t steps = std::min({piece.size(), edges.size(), edits.size()})) {
    size_t edge = 0, edit = 0, count = 0;
    for (size_t step = 0; step < steps; ++step) {
      const uint64_t one = key_of(edges[edge]), other = key_of(edits[edit]);
      const uint64_t least = std::min(one, other);
      piece[count] = {static_cast<Vertex>(least >> 32), static_cast<Vertex>(least)};
      count += one != other;
      edge += one <= other;
      edit += other <= one;
    }
    visit(std::span<const Edge>(piece.data(), count));
    edges = edges.subspan(edge);
    edits = edits.subspan(edit);
  }
  visit(edges.empty() ? edits : edges);
}

class Clusters {
 public:
  Clusters(const Text& answer, const Pairs& edges, const Pairs& edits)
      : answer_(answer),
        edges_(edges.sorted),
        edits_(edits.sorted),
        bound_(std::max(edges.bound, edits.bound)) {
    if (is_sparse(bound_, edges_.size() + edits_.size())) renumber();
    leaders_.resize(bound_);
    sizes_.assign(bound_, 0);
    std::iota(leaders_.begin(), leaders_.end(), 0);
  }

  // The edges rise, so each leaves the leaders of both its ends final.
  void require_cliques(const Control& control) {
    uint64_t num_edges = 0, num_pairs = 0;
    toggle(edges_, edits_, [&, leaders = leaders_.data()](std::span<const Edge> piece) {
      control.poll();
      num_edges += piece.size();
      for (const auto [low, high] : piece) {
        leaders[high] = std::min(leaders[high], low);
        if (leaders[low] == leaders[high]) continue;
        // The lower leader is adjacent to one end only.
        if (leaders[low] < leaders[high]) reject_path(leaders[low], low, high);
        reject_path(leaders[high], high, low);
      }
    });
    for (const Vertex leader : leaders_) num_pairs += sizes_[leader]++;
    if (num_pairs != num_edges) reject_missing_edge();
  }

 private:
  // The new numbers keep the order of the old, so both lists stay sorted.
  void renumber() {
    renumbered_.assign(edges_.begin(), edges_.end());
    renumbered_.insert(renumbered_.end(), edits_.begin(), edits_.end());
    numbers_ = Renumbering(renumbered_);
    edges_ = std::span(renumbered_).first(edges_.size());
    edits_ = std::span(renumbered_).last(edits_.size());
    bound_ = numbers_.size();
  }

  // Finds the first vertex that has fewer higher neighbours than its cluster has higher members.
  [[noreturn]] void reject_missing_edge() {
    BigVector<Edge> edited;
    toggle(edges_, edits_,
           [&](auto piece) { edited.insert(edited.end(), piece.begin(), piece.end()); });
    auto edge = edited.begin();
    for (Vertex vertex = 0;; ++vertex) {
      const auto first = edge;
      while (edge != edited.end() && edge->first == vertex) ++edge;
      if (edge - first == --sizes_[leaders_[vertex]]) continue;
      VertexSet adjacent(leaders_.size());
      std::for_each(first, edge, [&](Edge each) { adjacent.insert(each.second); });
      Vertex other = vertex + 1;
      while (leaders_[other] != leaders_[vertex] || adjacent.contains(other)) ++other;
      reject_path(vertex, leaders_[vertex], other);
    }
  }

  [[noreturn]] void reject_path(Vertex end, Vertex middle, Vertex other_end) const {
    reject(answer_.name(), ": after the edits, ", numbers_.original(end) + 1, " and ",
           numbers_.original(other_end) + 1, " are both adjacent to ",
           numbers_.original(middle) + 1, " but not to each other");
  }

  const Text& answer_;
  std::span<const Edge> edges_;
  std::span<const Edge> edits_;
  Vertex bound_;
  std::vector<Edge> renumbered_;
  Renumbering numbers_;
  BigVector<Vertex> leaders_;
  BigVector<uint32_t> sizes_;  // By leader.
};

BigVector<Edge> read_edits(const Text& text, Vertex num_vertices) {
  constexpr size_t kLeastLineBytes = 4;
  const PlainBlanks tidy(text);
  Scanner in(tidy.text(), Layout::kLines);
  BigVector<Edge> edits;
  edits.reserve(in.room_for(kMaxEdges, kLeastLineBytes));
  PlainLines plain(in);
  const auto take = [&](const NumberLines& lines) {
    return take_edges(lines, num_vertices, kMaxEdges, edits);
  };
  while (in.next_line()) {
    if (plain.offer(take)) continue;
    if (edits.size() == kMaxEdges) in.fail("more edits than the limit of ", kMaxEdges);
    edits.push_back({in.index("a vertex", num_vertices), in.index("a vertex", num_vertices)});
    in.end_line();
  }
  return edits;
}

class ClusterEditing final : public Instance {
 public:
  explicit ClusterEditing(const InstanceFiles& files)
      : ClusterEditing(*files[0], read_pace_graph(*files[0], "cep")) {}

  Outcome check(const Answer& answer, const Control& control) const override {
    const Pairs edits(answer.text, read_edits(answer.text, num_vertices_));
    control.poll();
    Clusters(answer.text, edges_, edits).require_cliques(control);
    return edits.sorted.size();
  }

 private:
  ClusterEditing(const Text& text, EdgeList graph)
      : num_vertices_(graph.num_vertices), edges_(text, std::move(graph.edges)) {}

  Vertex num_vertices_;
  Pairs edges_;
};

const Registration<ClusterEditing> registration("ce-pace2021");

}  // namespace
}  // namespace tcsexam
