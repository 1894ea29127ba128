#include "cec/ripple_prover.h"

#include <algorithm>

#include "cec/algebra/views.h"
#include "cec/engine.h"
#include "cec/provers.h"

namespace tcsexam::cec {
namespace {

// The graph in AND gates, without outputs. `images` gets the literal of each cell.
Aig gates_of(const CellGraph& graph, Images& images) {
  Aig circuit;
  circuit.num_inputs = graph.num_inputs();
  const auto both = [&](Literal x, Literal y) {
    circuit.gates.push_back({x, y});
    return literal_of(circuit.num_nodes() - 1);
  };
  const auto differ = [&](Literal x, Literal y) {
    const Literal all = both(x, y);
    const Literal none = both(x ^ 1, y ^ 1);
    return both(all ^ 1, none ^ 1);
  };
  const auto lowered = [&](const Cell& cell) {
    const auto [x, y, z] = cell.literals;
    if (cell.size == 2) return cell.is_sum() ? differ(x, y) : both(x, y);
    const Literal odd = differ(x, y);
    if (cell.is_sum()) return differ(odd, z);
    const Literal generates = both(x, y);
    return both(generates ^ 1, both(odd, z) ^ 1) ^ 1;
  };
  images = graph.images_of_inputs(graph.num_nodes());
  for (uint32_t node = graph.first_cell(); node < graph.num_nodes(); ++node) {
    images[node] = lowered(graph[node].mapped([&](Literal leaf) { return images.of(leaf); }));
  }
  return circuit;
}

Options sweeping_alone(const Context& context, uint64_t budget) {
  Options options;
  options.tuning = context.options.tuning;
  options.methods = context.options.methods;
  options.memory_limit_bytes = context.options.memory_limit_bytes;
  for (const ProverKind& kind : prover_kinds(options.tuning)) options.disabled.insert(kind.name);
  options.disabled.erase("sweep");
  options.work_limit = budget;
  return options;
}

}  // namespace

Answer RippleProver::prove(std::span<const Candidate>, uint64_t budget) {
  Lineage& lineage = *context_.lineage;
  const AlgebraOptions& options = context_.options.tuning.algebra;
  if (!context_.has_room_for(View::max_bytes(lineage, options, budget))) return {.is_final = true};
  Meter meter(budget, context_.poll);
  std::optional<View> view;
  try {
    view = separate_view(lineage, options, meter);
  } catch (const OutOfWork&) {
    return {.work = meter.work()};
  }
  if (view->longest_fast_adder < options.min_swept_adder_bits) {
    return {.work = meter.work(), .is_final = true};
  }

  Images images;
  Aig a = gates_of(view->graph, images);
  Aig b = a;
  for (const OutputPair& pair : network_.outputs) {
    a.outputs.push_back(images.of(view->graph.outputs[2 * pair.index]));
    b.outputs.push_back(images.of(view->graph.outputs[2 * pair.index + 1]));
  }
  Result result =
      check_equivalence(a, b, sweeping_alone(context_, budget - meter.work()), context_.control);
  if (result.status == Status::kDifferent) {
    result.counterexample.resize(network_.num_inputs);
    throw Difference{std::move(result.counterexample)};
  }
  context_.poll();
  Answer answer{.work = meter.work() + result.statistics.work};
  for (uint32_t index = 0; index < network_.outputs.size(); ++index) {
    if (std::ranges::binary_search(result.open_outputs, index)) continue;
    answer.equalities.push_back({network_.outputs[index].a, network_.outputs[index].b, {}});
  }
  return answer;
}

}  // namespace tcsexam::cec
