#include "circuit/ports.h"

#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/error.h"

namespace tcsexam {
namespace {

// The inputs, or the outputs, of one circuit.
struct Ports {
  std::string_view file;
  const char* kind;
  size_t count;
  const std::vector<std::string>& names;
};

void require_equal_counts(const Ports& a, const Ports& b) {
  if (a.count == b.count) return;
  reject("the numbers of ", a.kind, "s differ: ", a.file, " has ", a.count, " and ", b.file,
         " has ", b.count);
}

std::unordered_map<std::string_view, uint32_t> positions_by_name(const Ports& ports) {
  std::unordered_map<std::string_view, uint32_t> positions;
  for (uint32_t port = 0; port < ports.count; ++port) {
    if (ports.names.empty() || ports.names[port].empty()) {
      reject(ports.file, ": ", ports.kind, ' ', port, " has no name; match ports by position");
    }
    const auto [earlier, is_new] = positions.emplace(ports.names[port], port);
    if (!is_new) {
      reject(ports.file, ": ", ports.kind, "s ", earlier->second, " and ", port, " are both named ",
             quote(ports.names[port]), "; match ports by position");
    }
  }
  return positions;
}

// For each port of `b`, the position of its namesake in `a`.
std::vector<uint32_t> namesakes(const Ports& a, const Ports& b) {
  const auto positions = positions_by_name(a);
  positions_by_name(b);  // Distinct names in equal numbers make the result a permutation.
  std::vector<uint32_t> targets;
  for (const std::string& name : b.names) {
    const auto found = positions.find(name);
    if (found == positions.end()) {
      reject(b.file, " has the ", b.kind, ' ', quote(name), ", which ", a.file, " lacks");
    }
    targets.push_back(found->second);
  }
  return targets;
}

}  // namespace

Aig match_ports(const Aig& a, std::string_view a_file, Aig b, std::string_view b_file,
                PortMatch match) {
  const Ports a_inputs{a_file, "input", a.num_inputs, a.input_names};
  const Ports b_inputs{b_file, "input", b.num_inputs, b.input_names};
  const Ports a_outputs{a_file, "output", a.outputs.size(), a.output_names};
  const Ports b_outputs{b_file, "output", b.outputs.size(), b.output_names};
  require_equal_counts(a_inputs, b_inputs);
  require_equal_counts(a_outputs, b_outputs);
  if (match == PortMatch::kPosition) return b;

  const std::vector<uint32_t> input_targets = namesakes(a_inputs, b_inputs);
  const std::vector<uint32_t> output_targets = namesakes(a_outputs, b_outputs);
  const auto moved = [&](Literal literal) {
    const uint32_t node = node_of(literal);
    if (node == 0 || node >= b.first_gate()) return literal;
    return literal_of(1 + input_targets[node - 1], is_negated(literal));
  };
  for (Gate& gate : b.gates) gate = {moved(gate.left), moved(gate.right)};
  std::vector<Literal> outputs(b.outputs.size());
  for (size_t output = 0; output < outputs.size(); ++output) {
    outputs[output_targets[output]] = moved(b.outputs[output]);
  }
  b.outputs = std::move(outputs);
  b.input_names = a.input_names;
  b.output_names = a.output_names;
  return b;
}

}  // namespace tcsexam
