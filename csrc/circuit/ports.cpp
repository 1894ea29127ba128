#include "circuit/ports.h"

#include <algorithm>
#include <numeric>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/wording.h"

namespace tcsexam {
namespace {

// The inputs, the outputs or the latches of one circuit.
struct Ports {
  std::string_view file;
  const char* kind;
  size_t count;
  std::span<const std::string> names;  // Empty if the file names no port.
};

Ports ports_of(const CircuitFile& file, const char* kind, const std::vector<std::string>& names,
               size_t first, size_t count) {
  return {file.name, kind, count, names.empty() ? names : std::span(names).subspan(first, count)};
}

Ports inputs_of(const CircuitFile& file) {
  return ports_of(file, "input", file.aig.input_names, 0, file.aig.num_inputs - file.num_latches);
}

Ports outputs_of(const CircuitFile& file) {
  const Aig& aig = file.aig;
  return ports_of(file, "output", aig.output_names, 0, aig.outputs.size() - file.num_latches);
}

Ports latches_of(const CircuitFile& file) {
  return ports_of(file, "latch", file.aig.input_names, inputs_of(file).count, file.num_latches);
}

void require_equal_counts(const char* kinds, std::string_view a_file, size_t a_count,
                          std::string_view b_file, size_t b_count) {
  if (a_count == b_count) return;
  reject("the numbers of ", kinds, " differ: ", a_file, " has ", a_count, " and ", b_file, " has ",
         b_count);
}

// For each port of the second circuit, the position of its partner in the first.
using Partners = std::vector<uint32_t>;

Partners in_order(size_t count) {
  Partners partners(count);
  std::iota(partners.begin(), partners.end(), 0);
  return partners;
}

using Positions = std::unordered_map<std::string_view, uint32_t>;

// Finds the partners by name. If the names do not pair off, `obstacle` says why.
struct Namesakes {
  Namesakes(const Ports& a, const Ports& b) {
    // Lists that are the same pair off even where a name repeats, as an output may.
    if (a.names.size() == a.count && std::ranges::equal(a.names, b.names) &&
        std::ranges::count(a.names, "") == 0) {
      partners = in_order(a.count);
      return;
    }
    const Positions positions = positions_by_name(a);
    positions_by_name(b);  // Distinct names in equal numbers make the result a permutation.
    for (uint32_t port = 0; port < b.names.size(); ++port) {
      const std::string& name = b.names[port];
      const auto found = positions.find(name);
      if (found == positions.end()) {
        note(b.file, " has the ", b.kind, ' ', quote(name), ", which ", a.file, " lacks");
        continue;
      }
      partners.push_back(found->second);
      if (found->second != port && moved.empty()) {
        moved = concat(quote(name), " is ", a.kind, ' ', found->second,
                       " of the first circuit and ", a.kind, ' ', port, " of the second");
      }
    }
  }

  Partners partners;
  std::string obstacle;
  std::string moved;  // Describes the first name that both have, at different positions.

 private:
  template <typename... Parts>
  void note(const Parts&... parts) {
    if (obstacle.empty()) obstacle = concat(parts...);
  }

  Positions positions_by_name(const Ports& ports) {
    Positions positions;
    if (ports.names.size() < ports.count) note(ports.file, ": ", ports.kind, " 0 has no name");
    for (uint32_t port = 0; port < ports.names.size(); ++port) {
      const std::string& name = ports.names[port];
      if (name.empty()) {
        note(ports.file, ": ", ports.kind, ' ', port, " has no name");
      } else if (const auto [earlier, is_new] = positions.emplace(name, port); !is_new) {
        note(ports.file, ": ", ports.kind, ' ', earlier->second, " and ", ports.kind, ' ', port,
             " are both named ", quote(name));
      }
    }
    return positions;
  }
};

template <typename Renumber>
void renumber_nodes(Aig& aig, Renumber renumber) {
  const auto move = [&](Literal& literal) {
    literal = literal_of(renumber(node_of(literal)), is_negated(literal));
  };
  for (Gate& gate : aig.gates) {
    move(gate.left);
    move(gate.right);
  }
  for (Literal& output : aig.outputs) move(output);
}

// Removes the input that only clocks latches if `other` has one input fewer, and says so.
std::string drop_clock(CircuitFile& file, const CircuitFile& other) {
  if (!file.clock || inputs_of(file).count != inputs_of(other).count + 1) return "";
  Aig& aig = file.aig;
  const std::string name = aig.input_names[*file.clock];
  aig.input_names.erase(aig.input_names.begin() + *file.clock);
  --aig.num_inputs;
  renumber_nodes(aig, [&](uint32_t node) { return node - (node > *file.clock); });
  return concat("; the clock ", quote(name), " of ", file.name, " is left out");
}

// The latches follow the other ports of each kind.
Partners joined(Partners ports, const Partners& latches) {
  const uint32_t count = ports.size();
  for (const uint32_t latch : latches) ports.push_back(count + latch);
  return ports;
}

template <typename Item>
void permute(std::vector<Item>& items, const Partners& partners) {
  std::vector<Item> moved(items.size());
  for (size_t port = 0; port < items.size(); ++port) moved[partners[port]] = std::move(items[port]);
  items = std::move(moved);
}

// Returns whether any port has moved.
bool reorder(Aig& aig, const Partners& inputs, const Partners& outputs) {
  if (std::ranges::is_sorted(inputs) && std::ranges::is_sorted(outputs)) return false;
  renumber_nodes(aig, [&](uint32_t node) {
    return node == 0 || node > aig.num_inputs ? node : 1 + inputs[node - 1];
  });
  permute(aig.outputs, outputs);
  permute(aig.input_names, inputs);
  permute(aig.output_names, outputs);
  return true;
}

}  // namespace

void require_equal_ports(const Aig& a, std::string_view a_file, const Aig& b,
                         std::string_view b_file) {
  require_equal_counts("inputs", a_file, a.num_inputs, b_file, b.num_inputs);
  require_equal_counts("outputs", a_file, a.outputs.size(), b_file, b.outputs.size());
}

AlignedPair match_ports(CircuitFile a, CircuitFile b, PortMatch match) {
  std::string remarks = drop_clock(a, b);
  remarks += drop_clock(b, a);
  const size_t num_inputs = inputs_of(a).count, num_outputs = outputs_of(a).count;
  require_equal_counts("latches", a.name, a.num_latches, b.name, b.num_latches);
  require_equal_counts("inputs", a.name, num_inputs, b.name, inputs_of(b).count);
  require_equal_counts("outputs", a.name, num_outputs, b.name, outputs_of(b).count);

  const Namesakes inputs(inputs_of(a), inputs_of(b));
  const Namesakes outputs(outputs_of(a), outputs_of(b));
  const Namesakes latches(latches_of(a), latches_of(b));
  for (const Namesakes* each : {&inputs, &outputs, &latches}) {
    if (match == PortMatch::kName && !each->obstacle.empty()) {
      reject(each->obstacle, "; match ports by position");
    }
  }
  const bool is_by_name =
      match != PortMatch::kPosition && inputs.obstacle.empty() && outputs.obstacle.empty();
  // Tools rename latches far more often than ports, so those may fall back on their own.
  const bool are_latches_by_name = is_by_name && latches.obstacle.empty();
  const Partners latch_partners = are_latches_by_name ? latches.partners : in_order(a.num_latches);
  const bool is_reordered = is_by_name && reorder(b.aig, joined(inputs.partners, latch_partners),
                                                  joined(outputs.partners, latch_partners));

  const auto method = [](bool by_name, const std::string& moved) {
    return by_name ? "name" : concat("position", moved.empty() ? "" : ", although ", moved);
  };
  std::string summary =
      concat(counted(num_inputs, "input"), " and ", counted(num_outputs, "output"), ", matched by ",
             method(is_by_name, inputs.moved.empty() ? outputs.moved : inputs.moved));
  if (a.num_latches != 0) {
    summary += concat("; ", counted(a.num_latches, "latch", "latches"),
                      " cut into ports and matched by ", method(are_latches_by_name, latches.moved),
                      "; initial values and clocks are not compared");
  }
  summary += remarks;
  for (const CircuitFile* file : {&a, &b}) {
    if (file->lacks_end) summary += concat("; ", file->name, " lacks '.end' and may be cut short");
  }
  return {std::move(a.aig), std::move(b.aig), is_by_name, is_reordered, std::move(summary)};
}

}  // namespace tcsexam
