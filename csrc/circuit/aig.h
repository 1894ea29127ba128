// A combinational and-inverter graph.
//
// Node 0 is the constant false, nodes 1 to num_inputs are the inputs, and the gates follow in
// topological order. Readers keep every gate of the file, unused and repeated ones included.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tcsexam {

// Twice a node, plus one if it is negated.
using Literal = uint32_t;

constexpr Literal kFalse = 0;
constexpr Literal kTrue = 1;

constexpr Literal literal_of(uint32_t node, bool negated = false) {
  return 2 * node + negated;
}
constexpr uint32_t node_of(Literal literal) {
  return literal >> 1;
}
constexpr bool is_negated(Literal literal) {
  return literal & 1;
}

// Both fan-ins belong to earlier nodes. They may be equal or constant.
struct Gate {
  Literal left;
  Literal right;
};

struct Aig {
  uint32_t num_inputs = 0;
  std::vector<Gate> gates;
  std::vector<Literal> outputs;
  // Empty if the file names no port; otherwise one entry a port, "" where it has no name.
  std::vector<std::string> input_names;
  std::vector<std::string> output_names;

  uint32_t first_gate() const { return num_inputs + 1; }
  uint32_t num_nodes() const { return first_gate() + static_cast<uint32_t>(gates.size()); }
};

}  // namespace tcsexam
