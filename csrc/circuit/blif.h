// Combinational BLIF: one flat model of `.names` tables.
#pragma once

#include "base/text.h"
#include "circuit/aig.h"

namespace tcsexam {

// The ports keep their names. Throws Rejection, also for latches, subcircuits, library gates and
// don't-care networks.
Aig read_blif(const Text& text);

}  // namespace tcsexam
