// Reads a circuit in any supported format.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/text.h"
#include "circuit/aig.h"

namespace tcsexam {

// The most inputs, the most outputs and the most gates of one circuit. Two circuits at these limits
// still number their nodes within 31 bits.
constexpr uint32_t kMaxCircuitItems = 100'000'000;

// A circuit whose latches are cut: the last inputs are their states, and the last outputs are their
// next states, in the same order.
struct CircuitFile {
  std::string name;  // Of the file, for messages.
  Aig aig;
  uint32_t num_latches = 0;
  // An input that only clocks latches. ABC adds one when it writes Verilog.
  std::optional<uint32_t> clock = {};
  // BLIF may end without `.end`, but so does a file that was cut short.
  bool lacks_end = false;
};

// What the output with a latch's next state is called.
std::string next_state_name(const std::string& latch);

enum class Latches { kRefuse, kCut };

// AIGER, BLIF, BENCH or gate-level Verilog, told apart by content. Throws Rejection.
CircuitFile read_circuit_file(const Text& text, Latches latches = Latches::kCut);

// Likewise, for a combinational circuit.
inline Aig read_circuit(const Text& text) {
  return read_circuit_file(text, Latches::kRefuse).aig;
}

}  // namespace tcsexam
