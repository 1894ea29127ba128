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

void refuse_properties(Scanner& scanner) {
  for (const char* kind : kPropertyKinds) {
    if (!scanner.has_token()) return;
    const uint32_t count = read_count(scanner, "a count of properties", kMaxInt32);
    if (count != 0) {
      scanner.fail("the header declares ", kind, " (", count,
                   "); only circuits with plain outputs are supported");
    }
  }
  while (scanner.has_token()) scanner.integer("a further header field", 0, 0);
}

void read_symbol(Scanner& scanner, Aig& aig) {
  const char* start = scanner.position();
  const std::string_view key = scanner.word("a symbol");
  const bool is_input = key.front() == 'i';
  const std::optional<Int128> port = parse_integer(key.substr(1));
  if ((!is_input && key.front() != 'o') || !port) {
    scanner.fail_at(start, "found ", quote(key), " after the last of the ", aig.gates.size(),
                    " gates, wanted a symbol such as 'i0 name', or 'c' to begin a comment");
  }
  const size_t num_ports = is_input ? aig.num_inputs : aig.outputs.size();
  if (*port < 0 || *port >= static_cast<Int128>(num_ports)) {
    scanner.fail_at(start, "the symbol ", quote(key), " names no port: the circuit has ", num_ports,
                    is_input ? " inputs" : " outputs");
  }
  aig.input_names.resize(aig.num_inputs);
  aig.output_names.resize(aig.outputs.size());
  std::string& name = (is_input ? aig.input_names : aig.output_names)[static_cast<size_t>(*port)];
  if (!name.empty()) scanner.fail_at(start, "the symbol ", quote(key), " is given twice");
  name = scanner.skip_line();
}

}  // namespace

AigerHeader read_aiger_header(Scanner& scanner, uint32_t max_gates) {
  AigerHeader header{};
  scanner.next_line();
  header.is_binary = scanner.accept("aig");
  if (!header.is_binary && !scanner.accept("aag")) {
    scanner.fail_wanting("an AIGER header, such as 'aig M I L O A'");
  }
  header.max_variable = read_count(scanner, "the largest variable M", kMaxInt32);
  header.num_inputs = read_count(scanner, "the number of inputs I", kMaxCircuitItems);
  const uint32_t num_latches = read_count(scanner, "the number of latches L", kMaxInt32);
  if (num_latches != 0) {
    scanner.fail("the circuit has latches (L = ", num_latches,
                 "); only combinational circuits are supported");
  }
  header.num_outputs = read_count(scanner, "the number of outputs O", kMaxCircuitItems);
  header.num_gates = read_count(scanner, "the number of gates A", max_gates);
  refuse_properties(scanner);

  const uint32_t num_defined = header.num_inputs + header.num_gates;
  if (header.is_binary ? header.max_variable != num_defined : header.max_variable < num_defined) {
    scanner.fail("found M = ", header.max_variable, ", wanted ",
                 header.is_binary ? "" : "at least ", "I + A = ", num_defined);
  }
  scanner.end_line();
  return header;
}

Aig read_aiger(const Text& text) {
  Scanner scanner(text, Layout::kLines);
  const AigerHeader header = read_aiger_header(scanner);
  Aig aig = header.is_binary ? read_binary_aiger_body(scanner, header)
                             : read_ascii_aiger_body(scanner, header);
  // ABC puts binary data right behind the 'c', so the letter alone ends the symbols.
  while (scanner.next_line() && scanner.peek() != 'c') read_symbol(scanner, aig);
  return aig;
}

}  // namespace tcsexam
