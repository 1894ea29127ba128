// Flat gate-level Verilog, as ABC and Yosys write it: one module of assignments, primitive gates,
// Yosys's simple cells and plain registers.
#pragma once

#include "base/text.h"
#include "circuit/read.h"

namespace tcsexam {

// The ports are in the order of the module's header, each from its least significant bit, and the
// bits of a vector are named like `a[3]`. Throws Rejection.
CircuitFile read_verilog(const Text& text);

}  // namespace tcsexam
