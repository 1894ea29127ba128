// Turns a function given as a list of cubes into AND gates.
#pragma once

#include <span>
#include <string_view>

#include "circuit/aig.h"

namespace tcsexam {

// Appends gates for "some cube holds" and returns its literal. A cube has one character for each
// fan-in: '1' if it must be true, '0' if it must be false, and '-' if it is free.
Literal add_cover(Aig& aig, std::span<const Literal> fan_ins,
                  std::span<const std::string_view> cubes);

}  // namespace tcsexam
