#include "cec/algebra/views.h"

#include <algorithm>

#include "cec/algebra/bdd.h"
#include "cec/algebra/compressors.h"
#include "cec/algebra/fast_adders.h"
#include "cec/algebra/recovery.h"

namespace tcsexam::cec {
namespace {

constexpr uint64_t kTicksPerGate = 4;
constexpr uint64_t kTicksPerCell = 30;

// `image_of` gives the image of an original gate, in a graph that it may add to.
template <typename ImageOf>
View gates_of(const Network& original, uint32_t num_inputs, ImageOf image_of, PartsLog* log,
              Meter& meter) {
  View view{CellGraph(num_inputs, original.num_gates(), log),
            Images(original.num_nodes(), kNoLiteral)};
  for (uint32_t node = 0; node < original.num_nodes(); ++node) {
    meter.spend(kTicksPerGate);
    view.images[node] = original.is_gate(node) ? image_of(view, node) : literal_of(node);
  }
  for (const OutputPair& pair : original.outputs) {
    for (const Literal output : {pair.a, pair.b}) {
      view.graph.outputs.push_back(view.images.of(output));
    }
  }
  return view;
}

void find_adders(View& view, const AlgebraOptions& options, Meter& meter) {
  auto& [graph, images, longest] = view;
  graph = recover_cells(pruned(graph, images), images, meter);
  meter.spend(kTicksPerCell * graph.num_nodes());
  graph = with_compressors_split(std::move(graph), images, meter);
  longest = ripple_adders(graph, images, options, meter);
}

// Until the adders are found, the second circuit reads a copy of the inputs. Otherwise a cell of
// one circuit could be taken for half of an adder of the other.
View circuits_apart(const Network& original, const AlgebraOptions& options, PartsLog* log,
                    Meter& meter, bool drops_false_gates) {
  const Literal shift = literal_of(original.num_inputs);
  const auto image_of = [&](View& view, uint32_t node) {
    const auto [left, right] = original.gates[node];
    return view.graph.add_copy(Cell::both(left, right).mapped([&](Literal leaf) {
      const bool is_input = node_of(leaf) != 0 && !original.is_gate(node_of(leaf));
      return is_input && original.sides[node] == kSideB ? leaf + shift : view.images.of(leaf);
    }),
                               literal_of(node));
  };
  View view = gates_of(original, 2 * original.num_inputs, image_of, log, meter);
  if (drops_false_gates) view.graph = without_false_gates(view.graph, view.images, meter);
  // Each guess that finds further adders also misleads at times, so the views do not all make it.
  AlgebraOptions own = options;
  if (!drops_false_gates) own.max_first_block_bits = 0;
  find_adders(view, own, meter);
  return view;
}

// For each node of the view, the lowest that is known to equal it.
EqualLiterals known_classes(const View& view, Lineage& lineage) {
  EqualLiterals classes(view.graph.num_nodes());
  const auto num_nodes = static_cast<uint32_t>(view.images.size());
  for_each_pair(
      num_nodes, num_nodes,
      [&](uint32_t node) {
        return view.images[node] == kNoLiteral ? kNoLiteral
                                               : lineage.lowest_equal(literal_of(node));
      },
      [&](Literal x, Literal y) { classes.join(view.images.of(x), view.images.of(y)); });
  return classes;
}

// The cells of adders, and the sums of a top column, which have no carries. If one of those lost a
// carry that is false only by the range of the word, the adder below would not be linear.
std::vector<bool> parts_of_adders(const CellGraph& graph) {
  std::vector<bool> is_below_top(graph.num_nodes());
  for (uint32_t node = graph.num_nodes() - 1; node >= graph.first_cell(); --node) {
    if (!is_below_top[node] && !graph.is_in_adder(node)) continue;
    for (const Literal leaf : graph[node].leaves()) is_below_top[node_of(leaf)] = true;
  }
  std::vector<bool> is_part(graph.num_nodes());
  const auto reads_part = [&](Literal leaf) -> bool { return is_part[node_of(leaf)]; };
  for (uint32_t node = graph.first_cell(); node < graph.num_nodes(); ++node) {
    const Cell& cell = graph[node];
    is_part[node] = graph.is_in_adder(node) || (cell.is_sum() && !is_below_top[node] &&
                                                std::ranges::any_of(cell.leaves(), reads_part));
  }
  return is_part;
}

}  // namespace

uint64_t View::max_bytes(const Lineage& lineage, const AlgebraOptions& options, uint64_t work) {
  return kBytesPerGate * lineage.original().num_nodes() + Bdds::max_bytes(options, work);
}

View plain_view(const Network& network, PartsLog* log, Meter& meter) {
  const auto image_of = [&](View& view, uint32_t node) {
    const auto [left, right] = network.gates[node];
    const Literal name = log ? network.named(literal_of(node)) : kFalse;
    return view.graph.add_copy(Cell::both(view.images.of(left), view.images.of(right)), name);
  };
  View view = gates_of(network, network.num_inputs, image_of, log, meter);
  view.graph = recover_cells(view.graph, view.images, meter);
  return view;
}

View merged_view(Lineage& lineage, const AlgebraOptions& options, PartsLog* log, Meter& meter) {
  const Network& original = lineage.original();
  const auto image_of = [&](View& view, uint32_t node) {
    const Literal equal = lineage.lowest_equal(literal_of(node));
    if (node_of(equal) != node) return view.images.of(equal);
    const auto [left, right] = original.gates[node];
    return view.graph.add_copy(Cell::both(view.images.of(left), view.images.of(right)),
                               literal_of(node));
  };
  View view = gates_of(original, original.num_inputs, image_of, log, meter);
  find_adders(view, options, meter);
  return view;
}

View SeparateViews::get(Lineage& lineage, const AlgebraOptions& options, PartsLog* log,
                        Meter& meter, bool drops_false_gates) {
  const Network& original = lineage.original();
  std::optional<View>& apart = apart_[drops_false_gates];
  if (!apart) apart = circuits_apart(original, options, log, meter, drops_false_gates);
  View view = *apart;
  meter.spend(kTicksPerGate * original.num_nodes());

  const Literal shift = literal_of(original.num_inputs);
  const CellGraph& graph = view.graph;
  EqualLiterals classes = known_classes(view, lineage);
  for (uint32_t node = 1; node < original.first_gate(); ++node) {
    classes.join(literal_of(node), literal_of(node) + shift);
  }
  std::vector<Cell> cells(graph.num_nodes());
  const std::vector<bool> is_kept = parts_of_adders(graph);
  for (uint32_t node = graph.first_cell(); node < graph.num_nodes(); ++node) {
    const bool adds = graph.sum_beside(node) != 0 || graph[node].size == 3;
    cells[node] = graph[node].mapped(
        [&](Literal leaf) { return adds && is_kept[node_of(leaf)] ? leaf : classes.lowest(leaf); });
  }
  const auto join_copies = [&](std::vector<Literal>& literals) {
    for (Literal& literal : literals) {
      if (node_of(literal) < graph.first_cell()) literal = classes.lowest(literal);
    }
  };
  join_copies(view.graph.outputs);
  join_copies(view.images);
  // A sum stays with its carry, even if its readers have moved to the other circuit's.
  const size_t num_outputs = graph.outputs.size();
  std::vector<Literal> roots = graph.outputs;
  for (uint32_t node = graph.first_cell(); node < graph.num_nodes(); ++node) {
    if (graph[node].is_sum() && graph.is_in_adder(node)) roots.push_back(literal_of(node));
  }
  view.graph = graph_of(graph, cells, roots, view.images);
  view.graph.outputs.resize(num_outputs);
  return view;
}

}  // namespace tcsexam::cec
