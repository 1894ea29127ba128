// BLIF: one flat model of `.names` tables, `.conn` buffers and latches.
#pragma once

#include "base/text.h"
#include "circuit/read.h"

namespace tcsexam {

// The ports keep their names. Throws Rejection, also for subcircuits, library gates and don't-care
// networks.
CircuitFile read_blif(const Text& text);

}  // namespace tcsexam
