// Checks that pairs of literals are equal as the bits of two words are.
//
// The polynomial, in Boolean variables and modulo 2^512, starts as zero. A script adds the
// differences of pairs, with distinct powers of two as their weights, and replaces variables by
// polynomials that equal them. If it ends as zero, the difference of least weight is even, so it is
// zero, and so on up.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/control.h"
#include "proof/definitions.h"

namespace tcsexam::proof {

// Returns the pairs. A variable is replaced only in the terms in which it is the first of
// `variables`. docs/circuits.md has the script's commands. Throws WrongStep.
std::vector<int32_t> check_word(Definitions& definitions, std::span<const int32_t> variables,
                                std::span<const int64_t> script, const Control& control);

}  // namespace tcsexam::proof
