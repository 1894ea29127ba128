// The AIGER format, ASCII ("aag") and binary ("aig").
#pragma once

#include <cstdint>
#include <string>

#include "base/scanner.h"
#include "base/text.h"
#include "circuit/aig.h"
#include "circuit/read.h"

namespace tcsexam {

// A whole file of either kind, with its symbols. Throws Rejection.
CircuitFile read_aiger(const Text& text, Latches latches);

// Binary AIGER, with a symbol for each named port.
std::string write_aiger(const Aig& aig);

// The steps of read_aiger, for callers with rules of their own. The scanner has Layout::kLines.

struct AigerHeader {
  bool is_binary;
  uint32_t max_variable;
  uint32_t num_inputs;
  uint32_t num_latches;
  uint32_t num_outputs;
  uint32_t num_gates;

  Literal max_literal() const { return literal_of(max_variable, true); }
};

// Refuses the properties of AIGER 1.9, unless they stand for the outputs.
AigerHeader read_aiger_header(Scanner& scanner, Latches latches,
                              uint32_t max_gates = kMaxCircuitItems);

// Reads what follows the next state on the line of the latch with the literal `own`.
void end_latch_line(Scanner& scanner, Literal own);

// Both cut the latches, as a CircuitFile has them, and leave the scanner behind the last gate.
Aig read_binary_aiger_body(Scanner& scanner, const AigerHeader& header);
Aig read_ascii_aiger_body(Scanner& scanner, const AigerHeader& header);

}  // namespace tcsexam
