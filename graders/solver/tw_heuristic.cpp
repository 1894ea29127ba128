// Tree decomposition, in time linear in the graph and the bags. The value is the size of the
// largest bag, less one.
//
// N - 1 edges that reach all N bags form a tree, and its bags are visited from the root down. A bag
// is a top of a vertex if it holds the vertex and its parent does not. The bags of a vertex are
// connected exactly if it has one top. Two such subtrees meet exactly if the top that is visited
// later lies in both, so an edge is looked at where its second end first appears.
#include <algorithm>
#include <optional>
#include <utility>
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
    tree_ = Adjacency(read_edge_lines(in, num_bags_, num_edges, {"a bag", "tree edges"}),
                      Adjacency::Listing::kAtBoth);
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
    PlainLines plain(in, 'b');
    const auto take = [&](const NumberLines& lines) { return take_bags(lines, num_vertices); };
    while (rows_.num_rows() < num_bags_) {
      const uint32_t row = rows_.num_rows();
      next_promised_line(in, kComment, row, num_bags_, "bags");
      if (plain.offer(take)) continue;
      if (!in.accept("b")) in.fail_wanting(concat("'b', after ", row, " of ", num_bags_, " bags"));
      const Bag bag = in.index("a bag", num_bags_);
      if (row_of_bag_[bag] != kNoBag) in.fail("bag ", bag + 1, " is listed twice");
      row_of_bag_[bag] = row;
      rows_.read_row(in, num_vertices);
    }
  }

  // Splits each line into its bag and its members. If any is amiss, all is put back as it was.
  bool take_bags(const NumberLines& lines, Vertex num_vertices) {
    if (!lines.none_is_empty()) return false;
    bags_.clear();
    members_.resize(lines.numbers.size());
    member_ends_.clear();
    auto next_member = members_.begin();
    auto line = lines.numbers.begin();
    for (const uint16_t end : lines.ends) {
      const Bag bag = *line - 1;
      if (bag >= num_bags_ || row_of_bag_[bag] != kNoBag) break;
      row_of_bag_[bag] = rows_.num_rows() + bags_.size();
      bags_.push_back(bag);
      next_member = std::copy(line + 1, lines.numbers.begin() + end, next_member);
      member_ends_.push_back(next_member - members_.begin());
      line = lines.numbers.begin() + end;
    }
    const NumberLines members{{members_.begin(), next_member}, member_ends_};
    if (bags_.size() == lines.size() && rows_.take_rows(members, num_vertices, num_bags_)) {
      return true;
    }
    for (const Bag bag : bags_) row_of_bag_[bag] = kNoBag;
    return false;
  }

  Bag num_bags_;
  size_t declared_size_;
  Adjacency rows_;  // In the order of the file.
  BigVector<uint32_t> row_of_bag_;
  Adjacency tree_;
  // Scratch space of take_bags().
  std::vector<Bag> bags_;
  std::vector<int32_t> members_;
  std::vector<uint16_t> member_ends_;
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

  BigVector<Bag> order;
  BigVector<uint32_t> children_end;  // By place in the order.
};

using Place = uint32_t;  // In the order of a RootedTree.
constexpr Place kNoPlace = kNoBag;

class Walk {
 public:
  // Requires that each vertex is in some bag.
  Walk(const Text& answer, const Decomposition& decomposition, Vertex num_vertices,
       const Control& control)
      : answer_(answer),
        decomposition_(decomposition),
        control_(control),
        tree_(answer, decomposition) {
    // So the array is no larger than the answer.
    if (decomposition.all_members().size() < num_vertices) reject_absent_vertex(num_vertices);
    firsts_.assign(num_vertices, kNoPlace);
    for (Place place = tree_.order.size(); place-- > 0;) {
      for (const Vertex vertex : members(place)) firsts_[vertex] = place;
    }
    if (std::ranges::count(firsts_, kNoPlace) != 0) reject_absent_vertex(num_vertices);
  }

  // Requires that no vertex has two tops, and that the ends of each edge share a bag. Returns the
  // size of the largest bag.
  size_t check(std::span<const Edge> edges) {
    const Adjacency earlier_ends = by_later_end(edges);
    BigVector<Place> marks(firsts_.size(), kNoPlace);
    std::optional<Edge> uncovered;  // Only among connected bags does it prove anything.
    size_t largest = 0;
    for (Place place = 0, child = 1; place < tree_.order.size(); ++place) {
      if (place % kBagsPerPoll == 0) control_.poll();
      size_t size = 0;
      for (const Vertex vertex : members(place))
        size += std::exchange(marks[vertex], place) != place;
      largest = std::max(largest, size);
      for (; child < tree_.children_end[place]; ++child) {
        for (const Vertex vertex : members(child)) {
          // One test, since either half alone could not be predicted.
          if ((marks[vertex] == place) + (firsts_[vertex] == child) == 0) reject_top(vertex, child);
        }
      }
      for (const Vertex end : earlier_ends[place]) {
        if (marks[end] != place && !uncovered) uncovered = find_edge(edges, place, end);
      }
    }
    if (uncovered) {
      reject(answer_.name(), ": no bag holds both ends of the edge ", uncovered->first + 1, "-",
             uncovered->second + 1);
    }
    return largest;
  }

 private:
  std::span<const Vertex> members(Place place) const {
    return decomposition_.members(tree_.order[place]);
  }

  // For each place, the other ends of the edges whose later end first appears there.
  Adjacency by_later_end(std::span<const Edge> edges) const {
    return Adjacency(tree_.order.size(), edges.size(), [&, firsts = firsts_.data()](auto visit) {
      for (const auto [one, other] : edges) {
        const Place first = firsts[one], second = firsts[other];
        // With a choice between the ends, compilers branch.
        visit(std::max(first, second), one ^ ((one ^ other) & -Vertex{second < first}));
      }
    });
  }

  [[gnu::cold]] Edge find_edge(std::span<const Edge> edges, Place place, Vertex end) const {
    return *std::ranges::find_if(edges, [&](Edge edge) {
      return (edge.first == end && firsts_[edge.second] == place) ||
             (edge.second == end && firsts_[edge.first] == place);
    });
  }

  [[noreturn]] void reject_top(Vertex vertex, Place place) const {
    reject(answer_.name(), ": vertex ", vertex + 1, " is in the bags ",
           tree_.order[firsts_[vertex]] + 1, " and ", tree_.order[place] + 1,
           " but not in all between them");
  }

  [[noreturn]] void reject_absent_vertex(Vertex num_vertices) const {
    VertexSet present(num_vertices);
    for (const Vertex vertex : decomposition_.all_members()) present.insert(vertex);
    reject(answer_.name(), ": vertex ", *present.first_missing() + 1, " is in no bag");
  }

  const Text& answer_;
  const Decomposition& decomposition_;
  const Control& control_;
  const RootedTree tree_;
  BigVector<Place> firsts_;  // By vertex: where it first appears.
};

class Treewidth final : public Instance {
 public:
  explicit Treewidth(const InstanceFiles& files) : graph_(read_pace_graph(*files[0], "tw")) {}

  Outcome check(const Answer& answer, const Control& control) const override {
    const Decomposition decomposition(answer.text, graph_.num_vertices);
    control.poll();
    const size_t largest =
        Walk(answer.text, decomposition, graph_.num_vertices, control).check(graph_.edges);
    if (largest != decomposition.declared_size()) {
      reject(answer.text.name(), ": the largest bag has ", largest,
             " vertices, but the header says ", decomposition.declared_size());
    }
    return static_cast<int64_t>(largest) - 1;
  }

 private:
  EdgeList graph_;
};

const Registration<Treewidth> registration("tw-heuristic");

}  // namespace
}  // namespace tcsexam
