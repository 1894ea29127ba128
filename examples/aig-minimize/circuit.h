// An and-inverter graph, and its binary AIGER file.
#pragma once

#include <istream>
#include <ostream>
#include <string>
#include <vector>

// Twice a node, plus one if it is negated. Node 0 is false; the inputs and the gates follow.
using Literal = unsigned;
constexpr Literal kFalse = 0;
constexpr Literal kTrue = 1;

struct Gate {
  Literal larger;
  Literal smaller;
};

struct Circuit {
  unsigned num_inputs = 0;
  std::vector<Gate> gates;
  std::vector<Literal> outputs;

  unsigned num_nodes() const { return 1 + num_inputs + gates.size(); }
  bool is_gate(unsigned node) const { return node > num_inputs; }
  Gate gate(unsigned node) const { return gates[node - num_inputs - 1]; }
};

inline unsigned read_number(std::istream& in) {
  unsigned number = 0;
  for (unsigned shift = 0; in; shift += 7) {
    const unsigned byte = in.get();
    if (shift < 32) number |= (byte & 0x7f) << shift;
    if (byte < 0x80) break;
  }
  return number;
}

inline void write_number(std::ostream& out, unsigned number) {
  for (; number >= 0x80; number >>= 7) out.put(static_cast<char>(number | 0x80));
  out.put(static_cast<char>(number));
}

inline Circuit read_aiger(std::istream& in) {
  Circuit circuit;
  std::string ignored;
  unsigned num_outputs = 0;
  unsigned num_gates = 0;
  in >> ignored >> ignored >> circuit.num_inputs >> ignored >> num_outputs >> num_gates;
  std::getline(in, ignored);
  circuit.outputs.resize(num_outputs);
  for (Literal& output : circuit.outputs) std::getline(in >> output, ignored);
  while (circuit.gates.size() < num_gates) {
    const Literal larger = 2 * circuit.num_nodes() - read_number(in);
    circuit.gates.push_back({larger, larger - read_number(in)});
  }
  return circuit;
}

inline void write_aiger(std::ostream& out, const Circuit& circuit) {
  out << "aig " << circuit.num_nodes() - 1 << ' ' << circuit.num_inputs << " 0 "
      << circuit.outputs.size() << ' ' << circuit.gates.size() << '\n';
  for (const Literal output : circuit.outputs) out << output << '\n';
  Literal own = 2 * circuit.num_inputs;
  for (const Gate& gate : circuit.gates) {
    own += 2;
    write_number(out, own - gate.larger);
    write_number(out, gate.larger - gate.smaller);
  }
}
