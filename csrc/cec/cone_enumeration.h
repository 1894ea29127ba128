// Compares two nodes on every value of a narrow cut below them, or of the inputs that they read.
//
// This settles what SAT cannot: arithmetic of unlike structure on a few dozen signals.
#pragma once

#include <cstdint>

#include "cec/comparison.h"
#include "cec/context.h"

namespace tcsexam::cec {

// Unknown if no cut is narrow enough for `max_work`. Adds what it spent to `work`.
Comparison enumerate_cones(const Network& network, Literal x, Literal y, uint64_t max_work,
                           const Context& context, sat::ProofLog* log, uint64_t& work);

}  // namespace tcsexam::cec
