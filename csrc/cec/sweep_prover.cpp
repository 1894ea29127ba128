#include "cec/sweep_prover.h"

#include <algorithm>
#include <cmath>

#include "cec/sweeper.h"

namespace tcsexam::cec {
namespace {

constexpr uint64_t kMaxQueryWork = uint64_t{1} << 56;

SweepLimits next_limits(const Network& network, const Context& context) {
  const SweepOptions& options = context.options.tuning.sweep;
  const Statistics& statistics = context.statistics;
  const uint64_t num_nodes = network.first_gate() + statistics.gates_after_hashing;
  SweepLimits limits{
      .query_work = options.first_query_work + options.first_query_work_per_node * num_nodes,
      .patience = options.first_patience,
      .work = context.work_limit,
      .thorough = statistics.sweeps > 0};
  if (context.are_unlike) limits.query_work /= options.unlike_divisor;
  for (uint64_t sweep = 0; sweep < statistics.sweeps; ++sweep) {
    limits.query_work = std::min(limits.query_work * options.query_work_growth, kMaxQueryWork);
    limits.patience = std::min(limits.patience * options.patience_growth, options.max_patience);
  }
  return limits;
}

}  // namespace

Answer SweepProver::prove(std::span<const Candidate>, uint64_t) {
  const Stopwatch stopwatch(context_, &Statistics::sweeping_s);
  Statistics& statistics = context_.statistics;
  const uint64_t work_before = statistics.work;
  const SweepLimits limits = next_limits(network_, context_);
  ++statistics.sweeps;
  Sweeper sweeper(network_, limits, context_);
  try {
    sweeper.run();
  } catch (const Undecided&) {
    if (auto open = sweeper.open_outputs(); !open.empty()) context_.open_outputs = std::move(open);
    throw;
  }
  const SweepOptions& options = context_.options.tuning.sweep;
  Answer answer;
  answer.reduction = std::move(sweeper).finish();
  answer.work = statistics.work - work_before;
  answer.is_final = !context_.options.methods.sat || statistics.sweeps >= options.max_sweeps;
  return answer;
}

}  // namespace tcsexam::cec
