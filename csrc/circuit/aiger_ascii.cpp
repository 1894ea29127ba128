// ASCII AIGER. Variables may be numbered with gaps and gates listed in any order, so reading takes
// three steps: list the lines, replace each variable by the position of the line that defines it,
// and sort the gates.
#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include "circuit/aiger.h"
#include "circuit/dependency_order.h"

namespace tcsexam {
namespace {

class AsciiReader {
 public:
  AsciiReader(Scanner& scanner, const AigerHeader& header)
      : scanner_(scanner),
        header_(header),
        dense_nodes_(scanner.room_for(uint64_t{header.max_variable} + 1)) {
    listed_.num_inputs = header.num_inputs + header.num_latches;
  }

  Aig read() {
    list_lines();
    for (size_t output = 0; output < listed_.outputs.size(); ++output) {
      resolve(listed_.outputs[output], output_lines_[output]);
    }
    for (size_t gate = 0; gate < listed_.gates.size(); ++gate) {
      resolve(listed_.gates[gate].left, gate_lines_[gate]);
      resolve(listed_.gates[gate].right, gate_lines_[gate]);
    }
    return renumbered(gate_order());
  }

 private:
  void list_lines() {
    for (uint32_t input = 0; input < header_.num_inputs; ++input) {
      scanner_.next_line();
      define("an input literal", 1 + input);
      scanner_.end_line();
    }
    for (uint32_t latch = 0; latch < header_.num_latches; ++latch) {
      scanner_.next_line();
      output_lines_.push_back(scanner_.position());
      const Literal own = define("a latch's own literal", 1 + header_.num_inputs + latch);
      listed_.outputs.push_back(literal("a latch's next state"));
      end_latch_line(scanner_, own);
    }
    for (uint32_t output = 0; output < header_.num_outputs; ++output) {
      scanner_.next_line();
      output_lines_.push_back(scanner_.position());
      listed_.outputs.push_back(literal("an output literal"));
      scanner_.end_line();
    }
    for (uint32_t gate = 0; gate < header_.num_gates; ++gate) {
      scanner_.next_line();
      gate_lines_.push_back(scanner_.position());
      define("a gate's own literal", listed_.num_nodes());
      const Literal left = literal("a fan-in literal");
      listed_.gates.push_back({left, literal("a fan-in literal")});
      scanner_.end_line();
    }
  }

  Literal literal(const char* what, Literal least = 0) {
    return static_cast<Literal>(scanner_.integer(what, least, header_.max_literal()));
  }

  // The node that a variable stands for, 0 while it has none.
  uint32_t& node_for(uint32_t variable) {
    return variable < dense_nodes_.size() ? dense_nodes_[variable] : sparse_nodes_[variable];
  }

  Literal define(const char* what, uint32_t node) {
    const Literal own = literal(what, literal_of(1));
    if (is_negated(own)) scanner_.fail("found the odd number ", own, ", but ", what, " is even");
    uint32_t& known = node_for(node_of(own));
    if (known != 0) scanner_.fail("literal ", own, " is defined a second time");
    known = node;
    return own;
  }

  void resolve(Literal& used, const char* line) {
    if (node_of(used) == 0) return;
    const uint32_t node = node_for(node_of(used));
    if (node == 0) scanner_.fail_at(line, "literal ", used, " belongs to no input and no gate");
    used = literal_of(node, is_negated(used));
  }

  std::vector<uint32_t> gate_order() const {
    const auto gate_of = [&](Literal fan_in) {
      const uint32_t node = node_of(fan_in);
      return node < listed_.first_gate() ? kNoDefinition : node - listed_.first_gate();
    };
    return dependency_order(
        header_.num_gates,
        [&](uint32_t gate) {
          return std::array{gate_of(listed_.gates[gate].left), gate_of(listed_.gates[gate].right)};
        },
        [&](uint32_t gate) {
          scanner_.fail_at(gate_lines_[gate], "this gate depends on itself through a cycle");
        });
  }

  Aig renumbered(const std::vector<uint32_t>& order) const {
    Aig aig;
    aig.num_inputs = listed_.num_inputs;
    std::vector<uint32_t> new_nodes(order.size());
    const auto moved = [&](Literal old) {
      if (node_of(old) < aig.first_gate()) return old;
      return literal_of(new_nodes[node_of(old) - aig.first_gate()], is_negated(old));
    };
    aig.gates.reserve(order.size());
    for (const uint32_t gate : order) {
      new_nodes[gate] = aig.num_nodes();
      aig.gates.push_back({moved(listed_.gates[gate].left), moved(listed_.gates[gate].right)});
    }
    for (const Literal output : listed_.outputs) aig.outputs.push_back(moved(output));
    std::ranges::rotate(aig.outputs, aig.outputs.begin() + header_.num_latches);
    return aig;
  }

  Scanner& scanner_;
  const AigerHeader& header_;
  // The table is as large as the file can justify; variables beyond it go into the map.
  std::vector<uint32_t> dense_nodes_;
  std::map<uint32_t, uint32_t> sparse_nodes_;
  Aig listed_;  // In the order of the file, and so not yet topological.
  std::vector<const char*> output_lines_;
  std::vector<const char*> gate_lines_;
};

}  // namespace

Aig read_ascii_aiger_body(Scanner& scanner, const AigerHeader& header) {
  return AsciiReader(scanner, header).read();
}

}  // namespace tcsexam
