// Reads a combinational circuit in any supported format.
#pragma once

#include <cstdint>

#include "base/text.h"
#include "circuit/aig.h"

namespace tcsexam {

// The most inputs, the most outputs and the most gates of one circuit. Two circuits at these limits
// still number their nodes within 31 bits.
constexpr uint32_t kMaxCircuitItems = 100'000'000;

// ASCII AIGER, binary AIGER or BLIF, told apart by content. Throws Rejection.
Aig read_circuit(const Text& text);

}  // namespace tcsexam
