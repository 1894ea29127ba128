#include "cec/simulator.h"

namespace tcsexam::cec {

Simulator::Simulator(const Network& network) : network_(network), values_(network.num_nodes()) {
  values_[0] = Block::filled(false);
}

void Simulator::run() {
  Block* const values = values_.data();
  const Gate* const gates = network_.gates.data();
  const uint32_t num_nodes = network_.num_nodes();
  for (uint32_t node = network_.first_gate(); node < num_nodes; ++node) {
    const auto [left, right] = gates[node];
    values[node] = values[node_of(left)].negated_if(is_negated(left)) &
                   values[node_of(right)].negated_if(is_negated(right));
  }
}

std::optional<Counterexample> Simulator::find_difference() const {
  for (const OutputPair& pair : network_.outputs) {
    const Block difference = value(pair.a) ^ value(pair.b);
    if (!difference.any()) continue;
    const uint32_t column = difference.first();
    Counterexample inputs(network_.num_inputs);
    for (uint32_t input = 0; input < inputs.size(); ++input) {
      inputs[input] = values_[input + 1].at(column);
    }
    return inputs;
  }
  return std::nullopt;
}

}  // namespace tcsexam::cec
