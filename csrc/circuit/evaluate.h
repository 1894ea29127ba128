// The plain meaning of a circuit, against which every faster method is replayed.
#pragma once

#include <vector>

#include "circuit/aig.h"

namespace tcsexam {

// The value of each output under one value for each input.
std::vector<bool> evaluate(const Aig& aig, const std::vector<bool>& inputs);

}  // namespace tcsexam
