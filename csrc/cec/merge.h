// Applies proved equalities to a network.
#pragma once

#include <span>

#include "cec/context.h"
#include "cec/prover.h"

namespace tcsexam::cec {

// Of nodes that are equal, the lowest stays, so that no cycle can arise.
Reduction merge_equalities(const Network& network, std::span<const Equality> equalities,
                           Context& context);

// For the pairs that were proved with no equality to merge: all but those with these sorted
// indices.
Reduction keep_outputs(Network network, std::span<const uint32_t> open);

}  // namespace tcsexam::cec
