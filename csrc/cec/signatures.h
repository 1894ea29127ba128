// The first classes of a network, from random simulation.
#pragma once

#include "cec/classes.h"
#include "cec/context.h"

namespace tcsexam::cec {

// Throws Difference if a pattern tells an output pair apart.
ClassKeys random_signatures(const Network& network, Context& context);

}  // namespace tcsexam::cec
