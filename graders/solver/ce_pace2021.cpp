// Cluster editing, in linear time. The value is the number of edits, and none may repeat.
//
// The edited graph is never stored. Vertices are visited in ascending order, each with its higher
// neighbours after the edits. A vertex without a lower neighbour leads a cluster, made of itself
// and its neighbours, which must be in no other. The higher neighbours of any other vertex must be
// exactly the higher members of its cluster: all in it, and as many. Then every edge lies within a
// cluster and every cluster is complete. Each way to fail shows an induced path of three vertices.
#include <algorithm>
#include <vector>

#include "base/plain_blanks.h"
#include "grading/grader.h"
#include "graph/adjacency.h"
#include "graph/edge_list.h"
#include "graph/vertex_set.h"

namespace tcsexam {
namespace {

constexpr Vertex kVerticesPerPoll = 1 << 16;

// Distinct pairs of distinct vertices.
struct Pairs {
  Pairs(const Text& text, std::span<const Edge> pairs)
      : bound(vertex_bound(pairs)), higher(pairs, Adjacency::Listing::kAtLower) {
    VertexSet seen(bound);
    for (Vertex vertex = 0; vertex < higher.num_rows(); ++vertex) {
      for (const Vertex other : higher[vertex]) {
        if (other == vertex) reject(text.name(), ": vertex ", vertex + 1, " is paired with itself");
        if (!seen.insert(other)) {
          reject(text.name(), ": the pair ", vertex + 1, " ", other + 1, " is listed twice");
        }
      }
      for (const Vertex other : higher[vertex]) seen.erase(other);
    }
  }

  Vertex bound;  // No pair has a vertex from here on.
  Adjacency higher;
};

class Clusters {
 public:
  Clusters(const Text& answer, Vertex bound)
      : answer_(answer), leaders_(bound, kNoVertex), num_unvisited_(bound) {}

  void visit(Vertex vertex, std::span<const Vertex> higher_neighbours) {
    const Vertex leader = leaders_[vertex];
    if (leader == kNoVertex) {
      for (const Vertex other : higher_neighbours) {
        if (leaders_[other] != kNoVertex) reject_path(leaders_[other], other, vertex);
        leaders_[other] = vertex;
      }
      num_unvisited_[vertex] = higher_neighbours.size();
      return;
    }
    for (const Vertex other : higher_neighbours) {
      if (leaders_[other] != leader) reject_path(leader, vertex, other);
    }
    if (higher_neighbours.size() != --num_unvisited_[leader]) {
      reject_path(vertex, leader, find_stranger(vertex, higher_neighbours));
    }
  }

 private:
  // A higher member of the vertex's cluster that is not its neighbour. There must be one.
  Vertex find_stranger(Vertex vertex, std::span<const Vertex> higher_neighbours) const {
    VertexSet adjacent(leaders_.size());
    for (const Vertex other : higher_neighbours) adjacent.insert(other);
    Vertex other = vertex + 1;
    while (leaders_[other] != leaders_[vertex] || adjacent.contains(other)) ++other;
    return other;
  }

  [[noreturn]] void reject_path(Vertex end, Vertex middle, Vertex other_end) const {
    reject(answer_.name(), ": after the edits, ", end + 1, " and ", other_end + 1,
           " are both adjacent to ", middle + 1, " but not to each other");
  }

  const Text& answer_;
  BigVector<Vertex> leaders_;
  BigVector<uint32_t> num_unvisited_;  // By leader.
};

// Writes what is in exactly one of two rows to the front of `buffer`. `marks` is empty before and
// after. Which entries stay cannot be predicted, so each is written and only the count depends on
// it.
std::span<const Vertex> toggle(std::span<const Vertex> edges, std::span<const Vertex> edits,
                               VertexSet& marks, BigVector<Vertex>& buffer) {
  if (edits.empty()) return edges;
  buffer.resize(std::max(buffer.size(), edges.size() + edits.size()));
  size_t count = 0;
  for (const Vertex other : edits) marks.insert(other);
  for (const Vertex other : edges) {
    buffer[count] = other;
    count += !marks.contains(other);
    marks.erase(other);
  }
  for (const Vertex other : edits) {
    buffer[count] = other;
    count += marks.contains(other);
    marks.erase(other);
  }
  return {buffer.data(), count};
}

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
    const Vertex bound = std::max(edges_.bound, edits.bound);
    Clusters clusters(answer.text, bound);
    VertexSet marks(bound);
    BigVector<Vertex> buffer;
    for (Vertex vertex = 0; vertex < bound; ++vertex) {
      if (vertex % kVerticesPerPoll == 0) control.poll();
      clusters.visit(vertex, toggle(edges_.higher[vertex], edits.higher[vertex], marks, buffer));
    }
    return edits.higher.entries().size();
  }

 private:
  ClusterEditing(const Text& text, const EdgeList& graph)
      : num_vertices_(graph.num_vertices), edges_(text, graph.edges) {}

  Vertex num_vertices_;
  Pairs edges_;
};

const Registration<ClusterEditing> registration("ce-pace2021");

}  // namespace
}  // namespace tcsexam
