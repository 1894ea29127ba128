#include "circuit/evaluate.h"

#include <stdexcept>

#include "base/error.h"

namespace tcsexam {

std::vector<bool> evaluate(const Aig& aig, const std::vector<bool>& inputs) {
  if (inputs.size() != aig.num_inputs) {
    throw std::invalid_argument(
        concat("found ", inputs.size(), " values for ", aig.num_inputs, " inputs"));
  }
  std::vector<bool> nodes = {false};
  nodes.reserve(aig.num_nodes());
  nodes.insert(nodes.end(), inputs.begin(), inputs.end());
  const auto value_of = [&](Literal literal) {
    return nodes[node_of(literal)] != is_negated(literal);
  };
  for (const Gate& gate : aig.gates) nodes.push_back(value_of(gate.left) && value_of(gate.right));

  std::vector<bool> outputs;
  for (const Literal output : aig.outputs) outputs.push_back(value_of(output));
  return outputs;
}

}  // namespace tcsexam
