#include "cec/network.h"

namespace tcsexam::cec {
namespace {

void mark_sides(Network& network) {
  std::vector<uint8_t>& sides = network.sides;
  sides.assign(network.num_nodes(), 0);
  for (const OutputPair& pair : network.outputs) {
    sides[node_of(pair.a)] |= kSideA;
    sides[node_of(pair.b)] |= kSideB;
  }
  for (uint32_t node = network.num_nodes() - 1; network.is_gate(node); --node) {
    sides[node_of(network.gates[node].left)] |= sides[node];
    sides[node_of(network.gates[node].right)] |= sides[node];
  }
  std::fill_n(sides.begin(), network.first_gate(), kBothSides);
}

}  // namespace

Network plain_miter(const Aig& a, const Aig& b) {
  Network network;
  network.num_inputs = a.num_inputs;
  network.gates.reserve(a.num_nodes() + b.gates.size());
  network.gates.resize(a.first_gate(), {kFalse, kFalse});
  network.gates.insert(network.gates.end(), a.gates.begin(), a.gates.end());
  const Literal shift = literal_of(static_cast<uint32_t>(a.gates.size()));
  const auto shifted = [&](Literal literal) {
    return network.is_gate(node_of(literal)) ? literal + shift : literal;
  };
  for (const Gate& gate : b.gates) {
    network.gates.push_back({shifted(gate.left), shifted(gate.right)});
  }
  for (uint32_t index = 0; index < a.outputs.size(); ++index) {
    network.outputs.push_back({index, a.outputs[index], shifted(b.outputs[index]), {}});
  }
  mark_sides(network);
  return network;
}

std::vector<uint32_t> drop_unused_gates(Network& network) {
  mark_sides(network);
  std::vector<uint32_t> former;
  std::vector<uint32_t> renumbered(network.num_nodes());
  const auto moved = [&](Literal literal) {
    return literal_of(renumbered[node_of(literal)], is_negated(literal));
  };
  const bool certifying = !network.definitions.empty();
  for (uint32_t node = 0; node < network.num_nodes(); ++node) {
    if (network.sides[node] == 0) continue;
    const uint32_t place = renumbered[node] = static_cast<uint32_t>(former.size());
    former.push_back(node);
    network.gates[place] = {moved(network.gates[node].left), moved(network.gates[node].right)};
    network.sides[place] = network.sides[node];
    if (certifying) network.definitions[place] = network.definitions[node];
  }
  network.gates.resize(former.size());
  network.sides.resize(former.size());
  if (certifying) network.definitions.resize(former.size());
  for (OutputPair& pair : network.outputs) {
    pair.a = moved(pair.a);
    pair.b = moved(pair.b);
  }
  return former;
}

Aig difference_circuit(const Network& network) {
  Aig circuit;
  circuit.num_inputs = network.num_inputs;
  circuit.gates.assign(network.gates.begin() + network.first_gate(), network.gates.end());
  const auto add_nand = [&](Literal left, Literal right) {
    circuit.gates.push_back({left, right});
    return literal_of(circuit.num_nodes() - 1, true);
  };
  for (const OutputPair& pair : network.outputs) {
    const Literal not_only_a = add_nand(pair.a, pair.b ^ 1);
    const Literal not_only_b = add_nand(pair.a ^ 1, pair.b);
    circuit.outputs.push_back(add_nand(not_only_a, not_only_b));
  }
  return circuit;
}

}  // namespace tcsexam::cec
