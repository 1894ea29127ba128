// Turns a function given as a truth table or a list of cubes into AND gates.
#pragma once

#include <span>
#include <string_view>

#include "circuit/aig.h"
#include "circuit/word_table.h"

namespace tcsexam {

// These append a gate unless a fan-in is constant.
Literal add_and(Aig& aig, Literal left, Literal right);
Literal add_or(Aig& aig, Literal left, Literal right);

// Appends gates for a function of up to six fan-ins. It must not depend on further inputs.
Literal add_table(Aig& aig, std::span<const Literal> fan_ins, WordTable table);

// Appends gates for "some cube holds" and returns its literal. A cube has one character for each
// fan-in: '1' if it must be true, '0' if it must be false, and '-' if it is free.
Literal add_cover(Aig& aig, std::span<const Literal> fan_ins,
                  std::span<const std::string_view> cubes);

}  // namespace tcsexam
