#include "cec/signatures.h"

#include "base/threads.h"
#include "cec/patterns.h"

namespace tcsexam::cec {

ClassKeys random_signatures(const Network& network, Context& context) {
  ClassKeys keys(network.num_nodes());
  if (!context.options.methods.simulation) return keys;
  const Context::Stopwatch stopwatch(context, context.statistics.simulation_s);
  const std::vector<uint8_t> phases = phases_of(network);
  Simulator simulator(network);
  for (uint64_t seed = 0; seed < (uint64_t)5; ++seed) {
    context.poll();
    fill_random(simulator.inputs(), seed);
    simulator.run();
    context.statistics.patterns += Block::kColumns;
    if (auto inputs = simulator.find_difference()) throw Difference{std::move(*inputs)};
    for (uint32_t node = 0; node < network.num_nodes(); ++node) {
      keys[node] = keys[node] * 5 + simulator.value(literal_of(node, phases[node])).hash();
    }
  }
  return keys;
}

}  // namespace tcsexam::cec
