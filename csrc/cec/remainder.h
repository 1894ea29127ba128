// Hands what sweeping has left to a general SAT solver.
#pragma once

#include <cstdint>

#include "cec/context.h"

namespace tcsexam::cec {

// Whether the context's outside solver proved all pairs equal. Throws Difference if it has a model.
bool prove_outside(const Network& network, uint64_t conflicts, Context& context);

}  // namespace tcsexam::cec
