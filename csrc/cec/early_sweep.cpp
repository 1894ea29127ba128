#include "cec/early_sweep.h"

#include "cec/sweep_prover.h"

namespace tcsexam::cec {
namespace {

// What a sweep counts, and no prover that runs beside it.
constexpr std::array kCounts = {
    &Statistics::sweeps,     &Statistics::patterns,          &Statistics::window_merges,
    &Statistics::sat_merges, &Statistics::sat_refutations,   &Statistics::sat_failures,
    &Statistics::conflicts,  &Statistics::exhaustive_proofs, &Statistics::sat_splits};
constexpr std::array kTimes = {&Statistics::simulation_s, &Statistics::sweeping_s,
                               &Statistics::sat_s};

}  // namespace

EarlySweep::EarlySweep(const Network& network, const Context& main, uint64_t max_work)
    : context_(options_, main.control, main.threads) {
  options_.tuning = main.options.tuning;
  options_.methods = main.options.methods;
  if (const auto bytes = main.options.memory_limit_bytes) {
    options_.memory_limit_bytes = *bytes / options_.tuning.scheduler.early_sweep_memory_ratio;
  }
  context_.check_memory(kBytesPerNode * network.num_nodes());
  for (const auto count : kCounts) context_.statistics.*count = main.statistics.*count;
  context_.statistics.gates_after_hashing = main.statistics.gates_after_hashing;
  context_.work_limit = max_work;
  context_.are_unlike = main.are_unlike;
  context_.keys = main.keys;
  context_.pool = main.pool;
  loop_.emplace(main.threads, 1, [&](size_t, unsigned) {
    answer_ = SweepProver(network, context_).prove({}, context_.work_limit);
  });
}

std::optional<Answer> EarlySweep::finish(Context& main) {
  try {
    loop_->finish();
    hand_over(main);
    return std::move(answer_);
  } catch (const Difference&) {
    hand_over(main);
    throw;
  } catch (const Undecided&) {
  } catch (const std::bad_alloc&) {
  }
  return std::nullopt;
}

void EarlySweep::hand_over(Context& main) {
  for (const auto count : kCounts) main.statistics.*count = context_.statistics.*count;
  for (const auto time : kTimes) main.statistics.*time += context_.statistics.*time;
  main.statistics.work += context_.statistics.work;
  main.statistics.shared_work += context_.statistics.shared_work;
  main.keys = std::move(context_.keys);
  main.pool = std::move(context_.pool);
}

}  // namespace tcsexam::cec
