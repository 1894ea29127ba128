// Two ways to see that the pairs of a cone are equal, whatever values its free variables have.
#pragma once

#include "base/control.h"
#include "proof/definitions.h"

namespace tcsexam::proof {

// Both throw WrongStep if a pair differs.
void check_by_enumeration(const Cone& cone, const Control& control);
// The last free variable is tested first. Throws Undecided if the diagrams grow too large.
void check_by_diagrams(const Cone& cone, const Control& control);

}  // namespace tcsexam::proof
