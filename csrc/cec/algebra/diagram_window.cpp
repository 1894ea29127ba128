#include "cec/algebra/diagram_window.h"

#include <algorithm>
#include <unordered_map>

#include "cec/algebra/bdd.h"
#include "cec/algebra/rewriting_order.h"
#include "cec/network.h"
#include "cec/parts_log.h"

namespace tcsexam::cec {
namespace {

constexpr uint64_t kTicksPerCell = 4;

class DiagramWindow {
 public:
  explicit DiagramWindow(const CellGraph& graph)
      : graph_(graph), is_inside_(graph.num_nodes()), is_read_(graph.num_nodes()) {
    const std::vector<uint8_t> sides = sides_of(graph);
    for (const Literal output : graph.outputs) is_read_[node_of(output)] = true;
    open_where([&](uint32_t node) { return sides[node] != kBothSides; });
    open_where([&](uint32_t node) { return reads_border(node); });
  }

  // Opens the nodes at the border that lie at most so many cells above others there, or that share
  // a leaf with one. The sum and the carry of a full adder are independent, and stay.
  void deepen(uint32_t reach) {
    std::vector<uint32_t> distances(graph_.num_nodes(), reach + 1);
    std::vector<uint32_t> first_readers(graph_.num_nodes());
    std::vector<bool> is_tied(graph_.num_nodes());
    for (uint32_t node = graph_.first_cell(); node < graph_.num_nodes(); ++node) {
      for (const Literal literal : graph_[node].leaves()) {
        const uint32_t leaf = node_of(literal);
        distances[node] = std::min(distances[node], is_read_[leaf] ? 1 : distances[leaf] + 1);
        if (!is_read_[node] || is_inside_[node] || graph_[node].size == 3) continue;
        if (first_readers[leaf] != 0) is_tied[node] = is_tied[first_readers[leaf]] = true;
        first_readers[leaf] = node;
      }
    }
    open_where([&](uint32_t node) {
      return distances[node] <= reach || is_tied[node] || reads_border(node);
    });
  }

  // What was joined before the work ran out holds too.
  void join_equal_nodes(EqualLiterals& classes, const AlgebraOptions& options, Meter& meter) const {
    std::vector<Literal> pairs, cut;
    const auto log = [&] {
      if (graph_.log()) graph_.log()->by_diagrams(pairs, cut);
    };
    try {
      build_diagrams(classes, options, meter, pairs, cut);
    } catch (const OutOfWork&) {
      log();
      throw;
    }
    log();
  }

 private:
  // Also lists, by their names, the pairs that it joins and the free variables.
  void build_diagrams(EqualLiterals& classes, const AlgebraOptions& options, Meter& meter,
                      std::vector<Literal>& pairs, std::vector<Literal>& cut) const {
    Bdds bdds(meter);
    std::vector<Bdd> functions(graph_.num_nodes(), kNoBdd);
    functions[0] = kFalse;
    std::unordered_map<uint32_t, Literal> firsts{{0, kFalse}};
    uint32_t num_variables = 0;
    for (const uint32_t node : in_order()) {
      bdds.limit_nodes(
          std::min(bdds.num_nodes() + options.max_nodes_per_diagram, options.max_window_nodes));
      if (is_inside_[node]) {
        functions[node] = bdds.of(graph_[node].mapped(
            [&](Literal leaf) { return functions[node_of(leaf)] ^ is_negated(leaf); }));
      } else if (num_variables == Bdds::kMaxVariables) {
        return;
      } else {
        functions[node] = bdds.variable(num_variables++);
        cut.push_back(graph_.name(literal_of(node)));
      }
      const Literal literal = literal_of(node, is_negated(functions[node]));
      const Literal first = firsts.try_emplace(node_of(functions[node]), literal).first->second;
      if (first == literal) continue;
      classes.join(literal, first);
      pairs.insert(pairs.end(), {graph_.name(literal), graph_.name(first)});
    }
  }

  bool reads_border(uint32_t node) const {
    return std::ranges::any_of(graph_[node].leaves(),
                               [&](Literal leaf) { return is_read_[node_of(leaf)]; });
  }

  template <typename Predicate>
  void open_where(Predicate predicate) {
    for (uint32_t node = graph_.num_nodes() - 1; node >= graph_.first_cell(); --node) {
      if (!is_read_[node] || is_inside_[node] || !predicate(node)) continue;
      is_inside_[node] = true;
      for (const Literal leaf : graph_[node].leaves()) is_read_[node_of(leaf)] = true;
    }
  }

  // Depth first, along the longest paths, so that the columns of an adder come from the lowest up.
  std::vector<uint32_t> in_order() const {
    std::vector<uint32_t> levels(graph_.num_nodes());
    for (uint32_t node = graph_.first_cell(); node < graph_.num_nodes(); ++node) {
      if (!is_inside_[node]) continue;
      for (const Literal leaf : graph_[node].leaves()) {
        levels[node] = std::max(levels[node], levels[node_of(leaf)] + 1);
      }
    }
    std::vector<std::pair<uint32_t, bool>> stack;  // A node, and whether its leaves are done.
    const auto push = [&](std::span<const Literal> literals) {
      for (const Literal literal : literals) stack.emplace_back(node_of(literal), false);
      std::stable_sort(stack.end() - literals.size(), stack.end(),
                       [&](auto x, auto y) { return levels[x.first] < levels[y.first]; });
    };
    std::vector<uint32_t> order;
    std::vector<bool> is_seen(graph_.num_nodes());
    is_seen[0] = true;
    for (push(graph_.outputs); !stack.empty();) {
      const auto [node, is_done] = stack.back();
      stack.pop_back();
      if (is_done) order.push_back(node);
      if (is_seen[node]) continue;
      is_seen[node] = true;
      stack.emplace_back(node, true);
      if (is_inside_[node]) push(graph_[node].leaves());
    }
    return order;
  }

  const CellGraph& graph_;
  std::vector<bool> is_inside_;
  std::vector<bool> is_read_;  // By an output, or from inside.
};

}  // namespace

void join_by_diagrams(const CellGraph& graph, EqualLiterals& classes, const AlgebraOptions& options,
                      Meter& meter) {
  const auto has_open_outputs = [&] {
    for (size_t index = 0; index < graph.outputs.size(); index += 2) {
      if (classes.lowest(graph.outputs[index]) != classes.lowest(graph.outputs[index + 1]))
        return true;
    }
    return false;
  };
  DiagramWindow window(graph);
  for (uint32_t depth = 0; depth <= options.max_window_depth && has_open_outputs(); ++depth) {
    meter.spend(kTicksPerCell * graph.num_nodes());
    try {
      window.join_equal_nodes(classes, options, meter);
    } catch (const TooManyNodes&) {
      return;
    }
    window.deepen(depth + 1);
  }
}

}  // namespace tcsexam::cec
