// The formula that a certificate of equivalence refutes.
//
// Everything in this folder has to be trusted, so it is plain and shares no code with the prover.
//
// Variable 1 is the constant false. Then come the inputs, the gates of A, the gates of B, and one
// difference variable for each output. The clauses, numbered from 1:
//   (-1)
//   (-g l) (-g r) (g -l -r)   for each gate g = l & r, those of A first
//   (-d x y) (-d -x -y)       for each pair of outputs x and y
//   (d1 ... dO)
// An input on which the circuits differ extends to a model, so a refutation proves them equivalent.
#pragma once

#include "circuit/aig.h"
#include "proof/clause_store.h"

namespace tcsexam {

struct MiterFormula {
  int32_t num_variables;
  ClauseStore clauses;
};

// The circuits have equal numbers of inputs and of outputs.
MiterFormula miter_formula(const Aig& a, const Aig& b, size_t max_live_bytes);

}  // namespace tcsexam
