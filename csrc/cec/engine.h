// Decides whether two combinational circuits compute the same function.
#pragma once

#include "base/control.h"
#include "cec/options.h"
#include "circuit/aig.h"

namespace tcsexam::cec {

// Ports correspond by position, and their counts must be equal. An exhausted budget, time limit or
// memory limit gives Status::kUndecided; cancellation throws.
Result check_equivalence(const Aig& a, const Aig& b, const Options& options,
                         const Control& control);

}  // namespace tcsexam::cec
