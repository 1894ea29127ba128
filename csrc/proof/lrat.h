// Checks a text LRAT refutation whose steps all follow by unit propagation.
#pragma once

#include <cstdint>

#include "base/control.h"
#include "proof/miter_formula.h"
#include "proof/proof_reader.h"

namespace tcsexam {

// Returns the number of clauses derived, up to the empty one. Throws Rejection at the first step
// that is malformed or does not follow, and if the proof ends without the empty clause.
uint64_t check_refutation(MiterFormula formula, ProofReader& proof, const Control& control);

}  // namespace tcsexam
