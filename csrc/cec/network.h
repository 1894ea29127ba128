// The miter: both circuits in one graph over shared inputs, with the output pairs not yet proved.
#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "circuit/aig.h"
#include "sat/proof.h"

namespace tcsexam::cec {

// Which circuits a node serves.
enum Side : uint8_t { kSideA = 1, kSideB = 2, kBothSides = 3 };

// What a certificate knows of a gate g = l & r. Every gate stands for one of the parsed circuits.
struct Definition {
  uint32_t name;                       // That gate's node in the plain miter.
  std::array<sat::StepId, 3> clauses;  // (-g l), (-g r), (g -l -r)
};

struct OutputPair {
  uint32_t index;
  Literal a;
  Literal b;
  std::array<sat::StepId, 2> clauses;  // (-d a b), (-d -a -b), where d is its difference variable.
};

// One value for each input.
using Counterexample = std::vector<bool>;

// Nodes are numbered as in an Aig, and all arrays are indexed by node.
struct Network {
  uint32_t num_inputs = 0;
  std::vector<Gate> gates;
  std::vector<uint8_t> sides;
  std::vector<Definition> definitions;  // Empty unless certifying.
  std::vector<OutputPair> outputs;

  uint32_t first_gate() const { return num_inputs + 1; }
  uint32_t num_nodes() const { return static_cast<uint32_t>(gates.size()); }
  uint32_t num_gates() const { return num_nodes() - first_gate(); }
  bool is_gate(uint32_t node) const { return node > num_inputs; }

  // The literal as a certificate calls it.
  Literal named(Literal literal) const {
    const uint32_t node = node_of(literal);
    return is_gate(node) ? literal_of(definitions[node].name, is_negated(literal)) : literal;
  }
};

// What is left of a network after merges.
struct Reduction {
  Network network;                // Without the pairs that became one literal.
  std::vector<uint32_t> origins;  // For each of its nodes, a former node of the same function.
  // Former nodes, each with the former literal that took its place.
  std::vector<std::pair<uint32_t, Literal>> merges;
};

// The two circuits side by side, gate for gate. They have equal numbers of inputs and of outputs.
Network plain_miter(const Aig& a, const Aig& b);

// Keeps the inputs and the gates that an output pair needs, and recomputes their sides.
// Returns, for each node that stays, its former number.
std::vector<uint32_t> drop_unused_gates(Network& network);

// A circuit whose output i is true where the network's pair i differs.
Aig difference_circuit(const Network& network);

}  // namespace tcsexam::cec
