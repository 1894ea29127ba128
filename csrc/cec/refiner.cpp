#include "cec/refiner.h"

namespace tcsexam::cec {
namespace {

constexpr uint64_t kNodesPerTick = 2;

template <typename AfterPass>
void simulate(Simulator& simulator, Context& context, AfterPass after_pass) {
  context.poll();
  context.statistics.patterns += Block::kColumns;
  for (uint32_t pass = 0; pass < simulator.num_passes(); ++pass) {
    if (auto inputs = simulator.run(pass)) throw Difference{std::move(*inputs)};
    after_pass(pass);
  }
}

}  // namespace

ClassKeys random_signatures(const Network& network, Context& context) {
  constexpr uint64_t kOddMultiplier = 5;
  ClassKeys keys(network.num_nodes());
  if (!context.options.methods.simulation) return keys;
  const Stopwatch stopwatch(context, &Statistics::simulation_s);
  const std::vector<uint8_t> phases = phases_of(network);
  Simulator simulator(network);
  for (uint64_t seed = 0; seed < context.options.tuning.sweep.random_blocks; ++seed) {
    fill_random(simulator.inputs(), seed);
    simulate(simulator, context, [&](uint32_t) {
      for (uint32_t node = 0; node < network.num_nodes(); ++node) {
        const Block value = simulator.value(literal_of(node, phases[node]));
        keys[node] = keys[node] * kOddMultiplier + value.hash();
      }
    });
  }
  return keys;
}

void Refiner::add(Pattern pattern, uint64_t work) {
  patterns_.push_back(std::move(pattern));
  finding_work_ += work;
}

uint64_t Refiner::flush() {
  const Stopwatch stopwatch(context_, &Statistics::simulation_s);
  uint64_t work = 0;
  for (std::span<const Pattern> rest = patterns_; !rest.empty(); work += run()) {
    rest = rest.subspan(fill_patterns(simulator_.inputs(), rest, context_.statistics.patterns));
  }
  patterns_.clear();
  finding_work_ = 0;
  return work;
}

void Refiner::search(uint64_t wasted_work) {
  if (!context_.options.methods.simulation) return;
  const Stopwatch stopwatch(context_, &Statistics::simulation_s);
  while (search_work_ + run_work() <=
         wasted_work / context_.options.tuning.sweep.waste_for_each_search_tick) {
    context_.pool.fill(simulator_.inputs(), context_.statistics.patterns);
    search_work_ += run();
  }
}

uint64_t Refiner::run_work() const {
  constexpr uint64_t kTicksPerInput = 2;
  return (network_.num_nodes() + classes_.num_candidates()) / kNodesPerTick +
         kTicksPerInput * network_.first_gate();
}

uint64_t Refiner::run() {
  const uint64_t work = run_work();
  simulate(simulator_, context_, [&](uint32_t pass) {
    const Block telling = classes_.refine(simulator_);
    context_.pool.add(simulator_.inputs(), simulator_.input_columns(telling, pass));
  });
  context_.statistics.work += work;
  return work;
}

}  // namespace tcsexam::cec
