// Combinational BLIF: one flat model of `.names` tables.
#pragma once

#include "base/text.h"
#include "circuit/aig.h"

namespace tcsexam {

// Each table becomes a sum of products in AND gates, and the ports keep their names. Throws
// Rejection, also for latches, subcircuits, library gates and don't-care networks.
Aig read_blif(const Text& text);

}  // namespace tcsexam
