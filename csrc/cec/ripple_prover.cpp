#include "cec/ripple_prover.h"

#include <algorithm>

#include "cec/algebra/views.h"
#include "cec/merge.h"
#include "cec/provers.h"
#include "cec/refiner.h"
#include "cec/scheduler.h"

namespace tcsexam::cec {
namespace {

// Turns cells into AND gates. With a log, each gate gets a name and its clauses.
class Lowering {
 public:
  Lowering(const CellGraph& graph, uint32_t num_inputs)
      : log_(graph.log()), images_(graph.images_of_inputs(graph.num_nodes())) {
    network_.num_inputs = num_inputs;
    network_.gates.resize(network_.first_gate(), {kFalse, kFalse});
    if (log_) network_.definitions.resize(network_.first_gate());
    for (uint32_t node = graph.first_cell(); node < graph.num_nodes(); ++node) {
      const Cell cell = graph[node].mapped([&](Literal leaf) { return images_.of(leaf); });
      images_[node] = lowered(cell);
      if (log_) prove(graph.name(literal_of(node)), cell, images_[node]);
    }
  }

  // With the open pairs of `present`, which are these outputs of the graph.
  Network finish(const Network& present, std::span<const Literal> outputs,
                 Certificate* certificate) && {
    std::optional<sat::Deriver> deriver;
    if (certificate) deriver.emplace(certificate->log(0));
    for (OutputPair pair : present.outputs) {
      const Literal a = images_.of(outputs[2 * pair.index]);
      const Literal b = images_.of(outputs[2 * pair.index + 1]);
      if (certificate)
        restate(pair, present, network_.named(a), network_.named(b), *certificate, *deriver);
      network_.outputs.push_back({pair.index, a, b, pair.clauses});
    }
    drop_unused_gates(network_);
    return std::move(network_);
  }

 private:
  Literal both(Literal x, Literal y) {
    network_.gates.push_back({x, y});
    if (log_) {
      const Literal left = network_.named(x);
      const Literal right = network_.named(y);
      network_.definitions.push_back(
          log_->definition_of(log_->fresh(Cell::both(left, right)), left, right));
    }
    return literal_of(network_.num_nodes() - 1);
  }

  Literal differ(Literal x, Literal y) {
    const Literal all = both(x, y);
    const Literal none = both(x ^ 1, y ^ 1);
    return both(all ^ 1, none ^ 1);
  }

  Literal lowered(const Cell& cell) {
    const auto [x, y, z] = cell.literals;
    if (cell.size == 2) return cell.is_sum() ? differ(x, y) : both(x, y);
    const Literal odd = differ(x, y);
    if (cell.is_sum()) return differ(odd, z);
    const Literal generates = both(x, y);
    return both(generates ^ 1, both(odd, z) ^ 1) ^ 1;
  }

  void prove(Literal name, Cell cell, Literal gate) {
    cell = cell.mapped([&](Literal leaf) { return network_.named(leaf); });
    const Literal twin = log_->fresh(cell);
    log_->by_congruence(name, twin);
    log_->by_enumeration(twin, network_.named(gate), {cell.leaves().begin(), cell.leaves().end()});
  }

  void restate(OutputPair& pair, const Network& present, Literal a, Literal b,
               Certificate& certificate, sat::Deriver& deriver) {
    const Literal same = certificate.difference(pair.index) ^ 1;
    const Literal old_a = present.named(pair.a);
    const Literal old_b = present.named(pair.b);
    deriver.clear();
    deriver.assume(pair.clauses[0], {same, old_a, old_b});
    deriver.assume(pair.clauses[1], {same, old_a ^ 1, old_b ^ 1});
    assume_link(deriver, log_->link(old_a, a), old_a, a);
    assume_link(deriver, log_->link(old_b, b), old_b, b);
    if (a == (b ^ 1)) return;  // The circuits differ everywhere, and no proof will be written.
    pair.clauses[0] = deriver.derive({same, a, b});
    pair.clauses[1] = deriver.derive({same, a ^ 1, b ^ 1});
  }

  PartsLog* log_;
  Network network_;
  Images images_;
};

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
  Lineage& lineage = context_.lineage();
  const AlgebraOptions& options = context_.options.tuning.algebra;
  if (!context_.has_room_for(View::max_bytes(lineage, options, budget))) return {.is_final = true};
  Meter meter(budget, context_.poll);
  std::optional<View> view;
  try {
    view = context_.separate_views.get(lineage, options, context_.parts(), meter);
  } catch (const OutOfWork&) {
    return {.work = meter.work()};
  }
  if (view->longest_fast_adder < options.min_swept_adder_bits) {
    return {.work = meter.work(), .is_final = true};
  }

  const Options alone = sweeping_alone(context_, budget - meter.work());
  Context inner(alone, context_.control, context_.threads);
  inner.certificate = context_.certificate;
  Network gates = Lowering(view->graph, network_.num_inputs)
                      .finish(network_, view->graph.outputs, inner.certificate);
  view.reset();
  Network hashed = merge_equalities(gates, {}, inner).network;
  gates = {};
  inner.statistics.gates_after_hashing = hashed.num_gates();
  inner.first_lineage = [hashed] { return Lineage(hashed); };
  try {
    if (!hashed.outputs.empty()) inner.keys = random_signatures(hashed, inner);
    Scheduler(std::move(hashed), inner).run();
  } catch (const Undecided&) {
    context_.poll();  // Otherwise its memory ran out, and the others may do without it.
    return {.work = meter.work() + inner.statistics.work, .is_final = true};
  }
  return {.work = meter.work() + inner.statistics.work,
          .reduction = keep_outputs(network_, inner.open_outputs)};
}

}  // namespace tcsexam::cec
