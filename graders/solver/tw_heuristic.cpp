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

  std::span<const Bag> children(size_t place) const {
    return {order.data() + (place == 0 ? 1 : children_end[place - 1]),
            order.data() + children_end[place]};
  }

  BigVector<Bag> order;
  BigVector<uint32_t> children_end;  // By place in the order.
};

// The two walks down the tree. In both, entering a bag marks its members with its number.
class Walks {
 public:
  Walks(const Text& answer, const Decomposition& decomposition, Vertex num_vertices,
        const Control& control)
      : answer_(answer),
        decomposition_(decomposition),
        control_(control),
        tree_(answer, decomposition),
        num_vertices_(num_vertices) {}

  // Requires that no vertex has two tops. Returns the size of the largest bag.
  size_t check_vertices() {
    states_.assign(num_vertices_, State{kNoBag, kNoBag});
    arrivals_.resize(num_vertices_ + 1);
    size_t largest = 0;
    for (size_t place = 0; place < tree_.order.size(); ++place) {
      look_ahead(place);
      const Bag bag = tree_.order[place];
      largest = std::max(largest, enter(bag));
      for (const Bag child : tree_.children(place)) find_tops(child, bag);
    }
    return largest;
  }

  // Requires that the ends of each edge share a bag. Call it after check_vertices().
  void check_edges(const Adjacency& graph) {
    BigVector<Bag> marks(num_vertices_, kNoBag);
    const std::span<const Vertex> arrivals(arrivals_.data(), num_arrivals_);
    size_t next = 0;
    for (size_t place = 0; next < arrivals.size(); ++place) {
      if (place % kBagsPerPoll == 0) control_.poll();
      const Bag bag = tree_.order[place];
      size_t end = next;
      for (const Vertex vertex : decomposition_.members(bag)) {
        end += marks[vertex] == kNoBag;
        marks[vertex] = bag;
      }
      for (; next < end; ++next) {
        graph.prefetch(arrivals, next);
        __builtin_prefetch(&marks[arrivals[std::min(next + kAhead, arrivals.size() - 1)]]);
        for (const Vertex other : graph[arrivals[next]]) {
          // One test, since either half alone could not be predicted.
          if ((marks[other] == kNoBag) + (marks[other] == bag) == 0) {
            reject(answer_.name(), ": no bag holds both ends of the edge ", arrivals[next] + 1, "-",
                   other + 1);
          }
        }
      }
    }
  }

 private:
  static constexpr size_t kAhead = 16;

  struct State {
    Bag mark;
    Bag top;
  };

  [[gnu::always_inline]] void look_ahead(size_t place) const {
    if (place % kBagsPerPoll == 0) control_.poll();
    if (place + kAhead >= tree_.order.size()) return;
    for (const Vertex vertex : decomposition_.members(tree_.order[place + kAhead])) {
      __builtin_prefetch(&states_[vertex]);
    }
  }

  // Returns the number of distinct members.
  size_t enter(Bag bag) {
    size_t size = 0;
    for (const Vertex vertex : decomposition_.members(bag)) {
      State& state = states_[vertex];
      arrivals_[num_arrivals_] = vertex;
      num_arrivals_ += state.mark == kNoBag;
      size += state.mark != bag;
      state.mark = bag;
      state.top = bag == tree_.order[0] ? bag : state.top;
    }
    return size;
  }

  // Looks at a bag while its parent is the one last entered.
  void find_tops(Bag bag, Bag parent) {
    for (const Vertex vertex : decomposition_.members(bag)) {
      State& state = states_[vertex];
      if (state.mark == parent) continue;
      if (state.top != kNoBag && state.top != bag) {
        reject(answer_.name(), ": vertex ", vertex + 1, " is in the bags ", state.top + 1, " and ",
               bag + 1, " but not in all between them");
      }
      state.top = bag;
    }
  }

  const Text& answer_;
  const Decomposition& decomposition_;
  const Control& control_;
  const RootedTree tree_;
  Vertex num_vertices_;
  BigVector<State> states_;
  BigVector<Vertex> arrivals_;  // The vertices in the order of their first appearance.
  size_t num_arrivals_ = 0;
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
    Walks walks(answer.text, decomposition, num_vertices_, control);
    const size_t largest = walks.check_vertices();
    walks.check_edges(neighbours_);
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
