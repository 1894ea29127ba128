#include "cec/used_inputs.h"

#include <algorithm>

namespace tcsexam::cec {

UsedInputs::UsedInputs(std::initializer_list<const Aig*> circuits)
    : num_inputs_((*circuits.begin())->num_inputs) {
  std::vector<bool> is_used(1 + num_inputs_);
  is_used[0] = true;
  const auto note = [&](Literal literal) {
    const uint32_t node = node_of(literal);
    if (node > num_inputs_ || is_used[node]) return;
    is_used[node] = true;
    nodes_.push_back(node);
  };
  for (const Aig* circuit : circuits) {
    for (const Gate& gate : circuit->gates) {
      note(gate.left);
      note(gate.right);
    }
    std::ranges::for_each(circuit->outputs, note);
  }
  std::ranges::sort(nodes_);
}

Aig UsedInputs::narrowed(const Aig& circuit) const {
  Aig narrow;
  narrow.num_inputs = static_cast<uint32_t>(size());
  const auto moved = [&](Literal literal) {
    const uint32_t node = node_of(literal);
    if (node > num_inputs_) return literal - literal_of(num_inputs_ - narrow.num_inputs);
    const auto place = std::ranges::upper_bound(nodes_, node) - nodes_.begin();
    return literal_of(static_cast<uint32_t>(place), is_negated(literal));
  };
  narrow.gates.reserve(circuit.gates.size());
  for (const Gate& gate : circuit.gates)
    narrow.gates.push_back({moved(gate.left), moved(gate.right)});
  for (const Literal output : circuit.outputs) narrow.outputs.push_back(moved(output));
  return narrow;
}

std::vector<bool> UsedInputs::widened(const std::vector<bool>& values) const {
  std::vector<bool> all(num_inputs_);
  for (size_t index = 0; index < size(); ++index) all[nodes_[index] - 1] = values[index];
  return all;
}

}  // namespace tcsexam::cec
