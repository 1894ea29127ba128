// The BENCH format of the ISCAS and ITC benchmarks, with the look-up tables that ABC adds to it.
#pragma once

#include "base/text.h"
#include "circuit/read.h"

namespace tcsexam {

// The ports keep their names. Throws Rejection.
CircuitFile read_bench(const Text& text);

}  // namespace tcsexam
