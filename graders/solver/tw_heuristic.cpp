// Tree decomposition, in time linear in the graph and the bags. The value is the size of the
// largest bag, less one.
//
// N - 1 edges that reach all N bags form a tree, and its bags are visited from the root down. A bag
// is a top of a vertex if it holds the vertex and its parent does not. The bags of a vertex are
// connected exactly if it has one top. Two such subtrees meet exactly if the top that is visited
// later lies in both, so an edge is looked at when its second end first appears.
#include <algorithm>
#include <vector>

#include "grading/grader.h"
#include "graph/adjacency.h"
#include "graph/edge_list.h"
#include "graph/vertex_set.h"

namespace tcsexam {
namespace {

using Bag = Vertex;  // A vertex of the tree.
constexpr Bag kNoBag = kNoVertex;
constexpr size_t kBagsPerPoll = 1 << 12;

// An answer as it is written.
class Decomposition {
 public:
  Decomposition(const Text& text, Vertex num_vertices) {
    Scanner in(text, Layout::kLines);
    open_header(in, "s", "td");
    num_bags_ = in.integer("the number of bags", 0, kMaxEdges);
    declared_size_ = in.integer("the size of the largest bag", 0, num_vertices);
    in.integer("the graph's number of vertices", num_vertices, num_vertices);
    read_bags(in, num_vertices);
    const int64_t num_edges = std::max<int64_t>(num_bags_, 1) - 1;
    tree_ = Adjacency(read_tree_edges(in, num_edges), Adjacency::Listing::kAtBoth);
  }

  Bag num_bags() const { return num_bags_; }
  size_t declared_size() const { return declared_size_; }
  std::span<const Vertex> all_members() const { return rows_.entries(); }
  // May repeat a vertex.
  std::span<const Vertex> members(Bag bag) const { return rows_[row_of_bag_[bag]]; }
  std::span<const Bag> neighbours(Bag bag) const { return tree_[bag]; }

 private:
  static constexpr size_t kLeastLineBytes = 4;

  void read_bags(Scanner& in, Vertex num_vertices) {
    if (in.room_for(num_bags_, kLeastLineBytes) < num_bags_) {
      in.fail("the file is too short for ", num_bags_, " bags");
    }
    in.end_line();
    row_of_bag_.assign(num_bags_, kNoBag);
    rows_.reserve_for(in, num_bags_);
    for (uint32_t row = 0; row < num_bags_; ++row) {
      next_promised_line(in, kComment, row, num_bags_, "bags");
      if (!in.accept("b")) in.fail_wanting(concat("'b', after ", row, " of ", num_bags_, " bags"));
      const Bag bag = in.index("a bag", num_bags_);
      if (row_of_bag_[bag] != kNoBag) in.fail("bag ", bag + 1, " is listed twice");
      row_of_bag_[bag] = row;
      rows_.read_row(in, num_vertices);
    }
  }

  BigVector<Edge> read_tree_edges(Scanner& in, int64_t num_edges) const {
    BigVector<Edge> edges;
    edges.reserve(in.room_for(num_edges, kLeastLineBytes));
    for (int64_t count = 0; count < num_edges; ++count) {
      next_promised_line(in, kComment, count, num_edges, "tree edges");
      edges.push_back({in.index("a bag", num_bags_), in.index("a bag", num_bags_)});
      in.end_line();
    }
    end_promised_lines(in, kComment, num_edges, "tree edges");
    return edges;
  }

  Bag num_bags_;
  size_t declared_size_;
  Adjacency rows_;  // In the order of the file.
  BigVector<uint32_t> row_of_bag_;
  Adjacency tree_;
};

// The bags in breadth-first order from the first, so that the children of each follow one another.
struct RootedTree {
  RootedTree(const Text& answer, const Decomposition& decomposition) {
    if (decomposition.num_bags() == 0) return;
    VertexSet reached(decomposition.num_bags());
    order.reserve(decomposition.num_bags());
    children_end.reserve(decomposition.num_bags());
    order.push_back(0);
    reached.insert(0);
    for (size_t place = 0; place < order.size(); ++place) {
      for (const Bag neighbour : decomposition.neighbours(order[place])) {
        if (reached.insert(neighbour)) order.push_back(neighbour);
      }
      children_end.push_back(order.size());
    }
    if (const std::optional<Bag> bag = reached.first_missing()) {
      reject(answer.name(), ": the edges form no tree: no path joins the bags 1 and ", *bag + 1);
    }
  }

  std::span<const Bag> children(size_t place) const {
    return {order.data() + (place == 0 ? 1 : children_end[place - 1]),
            order.data() + children_end[place]};
  }

  BigVector<Bag> order;
  BigVector<uint32_t> children_end;  // By place in the order.
};

// What is known of each vertex during the walk down the tree.
class Walk {
 public:
  Walk(const Text& answer, const Adjacency& graph, Vertex num_vertices)
      : answer_(answer), graph_(graph), states_(num_vertices, State{kNoBag, kNoBag}) {}

  // Looks at a bag while its parent is the one last entered.
  void find_tops(Bag bag, std::span<const Vertex> members, Bag parent) {
    for (const Vertex vertex : members) {
      State& state = states_[vertex];
      if (state.last_entered == parent && parent != kNoBag) continue;
      if (state.top != kNoBag && state.top != bag) {
        reject(answer_.name(), ": vertex ", vertex + 1, " is in the bags ", state.top + 1, " and ",
               bag + 1, " but not in all between them");
      }
      state.top = bag;
    }
  }

  // Returns the number of distinct members.
  size_t enter(Bag bag, std::span<const Vertex> members) {
    size_t size = 0;
    newcomers_.clear();
    for (const Vertex vertex : members) {
      Bag& last_entered = states_[vertex].last_entered;
      if (last_entered == kNoBag) newcomers_.push_back(vertex);
      size += last_entered != bag;
      last_entered = bag;
    }
    for (const Vertex vertex : newcomers_) {
      for (const Vertex other : graph_[vertex]) {
        const Bag last_entered = states_[other].last_entered;
        if ((last_entered != kNoBag) & (last_entered != bag)) uncovered_ = Edge{vertex, other};
      }
    }
    return size;
  }

  // Holds only after the walk, since it presumes that no vertex has a second top.
  std::optional<Edge> uncovered_edge() const { return uncovered_; }

 private:
  struct State {
    Bag last_entered;  // Among the bags that hold the vertex.
    Bag top;
  };

  const Text& answer_;
  const Adjacency& graph_;
  BigVector<State> states_;
  std::vector<Vertex> newcomers_;
  std::optional<Edge> uncovered_;
};

class Treewidth final : public Instance {
 public:
  explicit Treewidth(const InstanceFiles& files) {
    const EdgeList graph = read_pace_graph(*files[0], "tw");
    num_vertices_ = graph.num_vertices;
    neighbours_ = Adjacency(graph.edges, Adjacency::Listing::kAtBoth);
  }

  Outcome check(const Answer& answer, const Control& control) const override {
    const Decomposition decomposition(answer.text, num_vertices_);
    control.poll();
    require_every_vertex(answer.text, decomposition);
    const RootedTree tree(answer.text, decomposition);
    Walk walk(answer.text, neighbours_, num_vertices_);
    size_t largest = 0;
    for (size_t place = 0; place < tree.order.size(); ++place) {
      if (place % kBagsPerPoll == 0) control.poll();
      const Bag bag = tree.order[place];
      if (place == 0) walk.find_tops(bag, decomposition.members(bag), kNoBag);
      largest = std::max(largest, walk.enter(bag, decomposition.members(bag)));
      for (const Bag child : tree.children(place)) {
        walk.find_tops(child, decomposition.members(child), bag);
      }
    }
    if (const std::optional<Edge> edge = walk.uncovered_edge()) {
      reject(answer.text.name(), ": no bag holds both ends of the edge ", edge->first + 1, "-",
             edge->second + 1);
    }
    if (largest != decomposition.declared_size()) {
      reject(answer.text.name(), ": the largest bag has ", largest,
             " vertices, but the header says ", decomposition.declared_size());
    }
    return static_cast<int64_t>(largest) - 1;
  }

 private:
  void require_every_vertex(const Text& answer, const Decomposition& decomposition) const {
    VertexSet present(num_vertices_);
    for (const Vertex vertex : decomposition.all_members()) present.insert(vertex);
    if (const std::optional<Vertex> vertex = present.first_missing()) {
      reject(answer.name(), ": vertex ", *vertex + 1, " is in no bag");
    }
  }

  Vertex num_vertices_;
  Adjacency neighbours_;
};

const Registration<Treewidth> registration("tw-heuristic");

}  // namespace
}  // namespace tcsexam
