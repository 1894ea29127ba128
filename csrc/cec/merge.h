// Applies proved equalities to a network.
#pragma once

#include <span>

#include "cec/context.h"
#include "cec/prover.h"

namespace tcsexam::cec {

// Of nodes that are equal, the lowest stays, so that no cycle can arise.
Reduction merge_equalities(const Network& network, std::span<const Equality> equalities,
                           Context& context);

}  // namespace tcsexam::cec
