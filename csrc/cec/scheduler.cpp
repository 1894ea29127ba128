#include "cec/scheduler.h"

#include <algorithm>
#include <string_view>

#include "cec/merge.h"

namespace tcsexam::cec {
namespace {

std::vector<Candidate> output_pairs(const Network& network) {
  std::vector<Candidate> candidates;
  for (const OutputPair& pair : network.outputs) candidates.push_back({pair.a, pair.b});
  return candidates;
}

Counterexample completed(const Pattern& pattern, uint32_t num_inputs) {
  Counterexample inputs(num_inputs);
  for (const Literal literal : pattern) inputs.at(node_of(literal) - 1) = !is_negated(literal);
  return inputs;
}

bool is_sweep(const ProverKind& kind) {
  return kind.name == std::string_view("sweep");
}

}  // namespace

Scheduler::Scheduler(Network network, Context& context)
    : context_(context), network_(std::move(network)) {
  context.are_unlike =
      !network_.outputs.empty() &&
      likeness(network_, context.keys) < context.options.tuning.scheduler.min_likeness;
  for (const ProverKind& kind : prover_kinds(context.options.tuning)) {
    if (context.options.disabled.contains(kind.name)) continue;
    entries_.push_back({.kind = kind,
                        .number = entries_.size(),
                        .has_free_turn = context.are_unlike && kind.budget.suits_unlike});
    context.statistics.provers.push_back({kind.name});
  }
  note_network();
}

bool Scheduler::run() {
  while (!network_.outputs.empty()) {
    const std::optional<Turn> turn = choose_turn();
    if (!turn) return false;
    take(*turn);
  }
  return true;
}

std::optional<Scheduler::Turn> Scheduler::choose_turn() {
  const SchedulerOptions& options = context_.options.tuning.scheduler;
  std::optional<Turn> best;
  std::optional<Turn> finisher;
  for (Entry& entry : entries_) {
    const std::optional<Turn> turn = turn_of(entry);
    if (!turn) continue;
    std::optional<Turn>& rival = turn->finishes ? finisher : best;
    if (!rival || turn->due < rival->due) rival = turn;
  }
  if (!finisher) return best;
  const uint64_t num_gates = context_.statistics.gates_after_hashing;
  const bool is_stuck = context_.statistics.sweeps > 1 &&
                        num_gates - network_.num_gates() < options.stuck_fraction * num_gates;
  const uint64_t limit =
      finisher->budget / (is_stuck ? options.stuck_finishing_ratio : options.finishing_ratio);
  const uint64_t work = context_.statistics.work;
  if (!best || work + options.min_work_per_gate * network_.num_gates() >= limit) return finisher;
  best->budget = std::min(best->budget, limit - work);
  best->max_work = std::min(best->max_work, limit - work);
  best->is_limited = true;
  return best;
}

std::optional<Scheduler::Turn> Scheduler::turn_of(Entry& entry) {
  const ProverBudget& allowed = entry.kind.budget;
  const ProverStatistics& used = statistics_of(entry);
  const uint64_t max_work =
      std::min(context_.control.scaled(allowed.max_work), context_.options.work_limit);
  if (entry.is_final || used.work >= max_work) return std::nullopt;
  if (entry.kind.work_to_finish) {
    const std::optional<uint64_t> work = entry.kind.work_to_finish(network_, context_);
    if (!work || *work > max_work) return std::nullopt;
    return Turn{&entry, *work, *work, static_cast<double>(*work), true};
  }
  const uint64_t first_work =
      allowed.first_work + allowed.work_per_gate * network_.num_gates() +
      allowed.work_per_original_gate * context_.statistics.gates_after_hashing;
  const uint64_t budget = first_work + used.work - entry.free_work;
  const double due =
      entry.has_free_turn ? 0 : (entry.charged + static_cast<double>(budget)) / allowed.share;
  const uint64_t work_left = max_work - used.work;
  return Turn{&entry, std::min(budget, work_left), work_left, due, false};
}

void Scheduler::overlap_next_sweep() {
  if (early_sweep_ || context_.control.threads() == 1 || !is_sweep(entries_[0].kind)) return;
  try {
    if (const auto turn = turn_of(entries_[0]))
      early_sweep_.emplace(network_, context_, turn->max_work);
  } catch (const Undecided&) {
  }
}

Answer Scheduler::answer_of(const Turn& turn) {
  Entry& entry = *turn.entry;
  if (early_sweep_ && is_sweep(entry.kind)) {
    std::optional<Answer> answer = early_sweep_->finish(context_);
    early_sweep_.reset();
    if (answer) return std::move(*answer);
  }
  if (!entry.prover) entry.prover = entry.kind.make(network_, context_);
  return entry.prover->prove(output_pairs(network_), turn.budget);
}

void Scheduler::take(const Turn& turn) {
  Entry& entry = *turn.entry;
  ProverStatistics& statistics = statistics_of(entry);
  context_.poll();
  ++statistics.turns;
  const uint64_t work_before = context_.statistics.work;
  context_.work_limit = work_before + turn.max_work;
  // The steps of a certificate, and a limited sweep's work, depend on the turns before them.
  const bool overlaps =
      !is_sweep(entry.kind) && !turn.finishes && !turn.is_limited && !context_.certificate;
  if (overlaps) overlap_next_sweep();
  Answer answer;
  const uint64_t shared_before = context_.statistics.shared_work;
  {
    const Timer timer(statistics.seconds);
    answer = answer_of(turn);
  }
  // A turn that reports no work still has to bring its prover's budget nearer to its end.
  const uint64_t work = std::max<uint64_t>(answer.work, network_.num_nodes());
  statistics.work += work;
  context_.statistics.work = work_before + work;
  uint64_t& shared = context_.statistics.shared_work;
  if (turn.finishes) shared += work;
  if (is_sweep(entry.kind)) shared += std::min(overlapping_work_, work - (shared - shared_before));
  overlapping_work_ = overlaps ? overlapping_work_ + work : 0;
  if (answer.counterexample) {
    throw Difference{completed(*answer.counterexample, network_.num_inputs)};
  }

  const uint32_t gates_before = network_.num_gates();
  if (!answer.reduction && !answer.equalities.empty()) {
    const Stopwatch stopwatch(context_, &Statistics::hashing_s);
    Reduction merged = merge_equalities(network_, answer.equalities, context_);
    if (is_worth_adopting(merged.network)) {
      answer.reduction = std::move(merged);
      answer.is_final = false;
    }
  }
  if (answer.reduction) adopt(std::move(*answer.reduction));
  entry.is_final = answer.is_final;

  const SchedulerOptions& options = context_.options.tuning.scheduler;
  const uint32_t num_removed = gates_before - network_.num_gates();
  statistics.gates_removed += num_removed;
  const double discount = options.discount_rate * num_removed / std::max(gates_before, 1u);
  const double rate = discount < options.min_discount
                          ? entry.kind.budget.surcharge
                          : 1 - std::min(discount, options.max_discount);
  if (std::exchange(entry.has_free_turn, false)) {
    entry.free_work = work;
  } else {
    entry.charged += static_cast<double>(work) * rate;
  }
}

// A few stray merges are left to sweeping: they gain nothing, and were seen to throw it off.
bool Scheduler::is_worth_adopting(const Network& reduced) const {
  const SchedulerOptions& options = context_.options.tuning.scheduler;
  const uint32_t num_removed = network_.num_gates() - reduced.num_gates();
  return reduced.outputs.size() < network_.outputs.size() || num_removed >= options.useful_gates ||
         num_removed > options.useful_fraction * network_.num_gates();
}

// A network that has not shrunk is dropped, so that the provers keep what they have learned.
void Scheduler::adopt(Reduction reduction) {
  const Network& reduced = reduction.network;
  if (reduced.num_gates() == network_.num_gates() &&
      reduced.outputs.size() == network_.outputs.size()) {
    return;
  }
  early_sweep_.reset();
  overlapping_work_ = 0;
  for (Entry& entry : entries_) {
    entry.prover.reset();
    entry.is_final = false;
  }
  if (!context_.keys.empty()) {
    ClassKeys keys;
    keys.reserve(reduction.origins.size());
    for (const uint32_t origin : reduction.origins) keys.push_back(context_.keys[origin]);
    context_.keys = std::move(keys);
  }
  if (!reduced.outputs.empty()) context_.lineage().follow(reduction);
  network_ = std::move(reduction.network);
  note_network();
}

void Scheduler::note_network() {
  context_.statistics.gates_left = network_.num_gates();
  context_.open_outputs.clear();
  for (const OutputPair& pair : network_.outputs) context_.open_outputs.push_back(pair.index);
}

}  // namespace tcsexam::cec
