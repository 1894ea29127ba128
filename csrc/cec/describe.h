// A result in words.
#pragma once

#include <string>

#include "cec/options.h"
#include "circuit/aig.h"

namespace tcsexam::cec {

// A 0 or 1 for each input, input 0 first.
std::string counterexample_text(const Result& result);

// What was proved, which output differs, or which limit left which outputs open. Outputs are named
// as in `a`, the first of the two circuits.
std::string describe(const Result& result, const Aig& a);

}  // namespace tcsexam::cec
