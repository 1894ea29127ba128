// Checks a long-distance Q-resolution proof against a formula.
//
// The steps that the conclusion needs are checked in one pass, and each is forgotten after its last
// use. A step without parents must be a clause of the matrix that is no tautology, or a cube that
// is not contradictory and satisfies every clause. A step with parents is their resolvent, from
// left to right, with full reduction before and after each resolution; it may keep secondary
// literals of its parents that reduction dropped. Keeping them is sound: the same proof without
// them has the same pivots, and fewer clashes.
//
// Cubes may also use the clauses' gates. Since gates are universal and innermost, the matrix is
// equivalent to "the matrix holds, or some gate differs from its clause". An initial cube implies
// that if it has a literal or the gate of every clause, or else a literal and the negated gate of
// one.
//
// So the empty clause shows that the formula is false, and the empty cube that it is true.
#pragma once

#include "base/control.h"
#include "qbf/formula.h"
#include "qbf/trace.h"

namespace tcsexam::qbf {

// Returns only if the formula has the trace's verdict. Throws Rejection or Undecided.
void check_proof(const Formula& formula, Trace& trace, const Control& control);

}  // namespace tcsexam::qbf
