// What the two kinds of AIGER share: the header and the symbol table.
#include "circuit/aiger.h"

#include <array>
#include <vector>

namespace tcsexam {
namespace {

// AIGER 1.9 may add these counts to the header.
constexpr std::array kPropertyKinds = {"bad-state properties", "invariant constraints",
                                       "justice properties", "fairness constraints"};

uint32_t read_count(Scanner& scanner, const char* what, int64_t most) {
  return static_cast<uint32_t>(scanner.integer(what, 0, most));
}

// ABC writes the outputs of some circuits with latches as bad-state properties, which have the same
// form and place in the file.
void read_properties(Scanner& scanner, AigerHeader& header) {
  for (const char* kind : kPropertyKinds) {
    if (!scanner.has_token()) return;
    const uint32_t count =
        read_count(scanner, "a count of properties", kMaxCircuitItems - header.num_latches);
    if (kind == kPropertyKinds.front() && header.num_latches != 0 && header.num_outputs == 0) {
      header.num_outputs = count;
    } else if (count != 0) {
      scanner.fail("the header declares ", kind, " (", count,
                   "); only circuits with plain outputs are supported");
    }
  }
  while (scanner.has_token()) scanner.integer("a further header field", 0, 0);
}

void read_symbol(Scanner& scanner, const AigerHeader& header, Aig& aig) {
  const char* start = scanner.position();
  const std::string_view key = scanner.word("a symbol");
  const char kind = key.front() == 'b' && header.num_latches != 0 ? 'o' : key.front();
  const std::optional<Int128> port = parse_integer(key.substr(1));
  if ((kind != 'i' && kind != 'o' && kind != 'l') || !port) {
    scanner.fail_at(start, "found ", quote(key), " after the last of the ", aig.gates.size(),
                    " gates, wanted a symbol such as 'i0 name', or 'c' to begin a comment");
  }
  const auto [num_ports, kinds] = kind == 'i'   ? std::pair(header.num_inputs, " inputs")
                                  : kind == 'o' ? std::pair(header.num_outputs, " outputs")
                                                : std::pair(header.num_latches, " latches");
  if (*port < 0 || *port >= num_ports) {
    scanner.fail_at(start, "the symbol ", quote(key), " names no port: the circuit has ", num_ports,
                    kinds);
  }
  aig.input_names.resize(aig.num_inputs);
  aig.output_names.resize(aig.outputs.size());
  const auto number = static_cast<size_t>(*port);
  std::string& name = kind == 'o' ? aig.output_names[number]
                                  : aig.input_names[number + (kind == 'l') * header.num_inputs];
  if (!name.empty()) scanner.fail_at(start, "the symbol ", quote(key), " is given twice");
  name = scanner.skip_line();
  if (kind == 'l') aig.output_names[header.num_outputs + number] = next_state_name(name);
}

}  // namespace

AigerHeader read_aiger_header(Scanner& scanner, Latches latches, uint32_t max_gates) {
  AigerHeader header{};
  scanner.next_line();
  header.is_binary = scanner.accept("aig");
  if (!header.is_binary && !scanner.accept("aag")) {
    scanner.fail_wanting("an AIGER header, such as 'aig M I L O A'");
  }
  header.max_variable = read_count(scanner, "the largest variable M", kMaxInt32);
  header.num_inputs = read_count(scanner, "the number of inputs I", kMaxCircuitItems);
  header.num_latches =
      read_count(scanner, "the number of latches L", kMaxCircuitItems - header.num_inputs);
  if (header.num_latches != 0 && latches == Latches::kRefuse) {
    scanner.fail("the circuit has latches (L = ", header.num_latches,
                 "), wanted a combinational one");
  }
  header.num_outputs =
      read_count(scanner, "the number of outputs O", kMaxCircuitItems - header.num_latches);
  header.num_gates = read_count(scanner, "the number of gates A", max_gates);
  read_properties(scanner, header);

  const uint32_t num_defined = header.num_inputs + header.num_latches + header.num_gates;
  if (header.is_binary ? header.max_variable != num_defined : header.max_variable < num_defined) {
    scanner.fail("found M = ", header.max_variable, ", wanted ",
                 header.is_binary ? "" : "at least ",
                 header.num_latches ? "I + L + A = " : "I + A = ", num_defined);
  }
  scanner.end_line();
  return header;
}

void end_latch_line(Scanner& scanner, Literal own) {
  if (scanner.has_token() && !scanner.accept("0") && !scanner.accept("1")) {
    scanner.integer("a latch's initial value: 0, 1 or its own literal", own, own);
  }
  scanner.end_line();
}

CircuitFile read_aiger(const Text& text, Latches latches) {
  Scanner scanner(text, Layout::kLines);
  const AigerHeader header = read_aiger_header(scanner, latches);
  Aig aig = header.is_binary ? read_binary_aiger_body(scanner, header)
                             : read_ascii_aiger_body(scanner, header);
  // ABC puts binary data right behind the 'c', so the letter alone ends the symbols.
  while (scanner.next_line() && scanner.peek() != 'c') read_symbol(scanner, header, aig);
  return {text.name(), std::move(aig), header.num_latches};
}

}  // namespace tcsexam
