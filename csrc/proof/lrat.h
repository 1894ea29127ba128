// Checks a text LRAT refutation whose steps all follow by unit propagation, or a proof in parts.
#pragma once

#include <cstdint>

#include "base/control.h"
#include "proof/miter_formula.h"
#include "proof/parts.h"
#include "proof/proof_reader.h"

namespace tcsexam {

// Returns the number of clauses derived, up to the empty one. Throws Rejection at the first step
// that is malformed or does not follow, and if the proof ends without the empty clause.
// `parts` is null for plain LRAT.
uint64_t check_refutation(MiterFormula formula, ProofReader& proof, proof::PartsChecker* parts,
                          const Control& control);

}  // namespace tcsexam
