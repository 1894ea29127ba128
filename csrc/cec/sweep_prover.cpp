#include "cec/sweep_prover.h"

#include <algorithm>
#include <cmath>

#include "cec/sweeper.h"

namespace tcsexam::cec {
namespace {

constexpr uint64_t kFirstQueryWork = 50'000;
constexpr uint64_t kFirstQueryWorkPerNode = 2;
constexpr uint64_t kFirstPatience = 5;
constexpr uint64_t kQueryWorkGrowth = 6;
constexpr uint64_t kPatienceGrowth = 2;
constexpr uint64_t kMaxPatience = 1024;
// By then a query may take more than any budget that can be waited for.
constexpr uint64_t kMaxSweeps = 24;
constexpr uint64_t kMaxQueryWork = uint64_t{1} << 56;

SweepLimits next_limits(const Network& network, const Context& context) {
  const Statistics& statistics = context.statistics;
  const uint64_t num_nodes = network.first_gate() + statistics.gates_after_hashing;
  SweepLimits limits{.query_work = kFirstQueryWork + kFirstQueryWorkPerNode * num_nodes,
                     .patience = kFirstPatience,
                     .work = context.work_limit,
                     .thorough = statistics.sweeps > 0};
  for (uint64_t sweep = 0; sweep < statistics.sweeps; ++sweep) {
    limits.query_work = std::min(limits.query_work * kQueryWorkGrowth, kMaxQueryWork);
    limits.patience = std::min(limits.patience * kPatienceGrowth, kMaxPatience);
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
  Answer answer;
  answer.reduction = std::move(sweeper).finish();
  answer.work = statistics.work - work_before;
  answer.is_final = !context_.options.methods.sat || statistics.sweeps >= kMaxSweeps;
  return answer;
}

}  // namespace tcsexam::cec
