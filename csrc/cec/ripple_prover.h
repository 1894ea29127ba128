// Sweeps the circuits again with their fast adders made ripple-carry.
//
// That serves where optimisation has dissolved the adders of one circuit, so that algebra cannot
// read it. Two carries that each follow from the one below are a small query, while a prefix tree
// draws the whole word into it, and then whatever computes the operands.
#pragma once

#include "cec/context.h"
#include "cec/prover.h"

namespace tcsexam::cec {

class RippleProver : public Prover {
 public:
  RippleProver(const Network& network, Context& context) : network_(network), context_(context) {}

  // The candidates are the output pairs. It may throw Difference.
  Answer prove(std::span<const Candidate> candidates, uint64_t budget) override;

 private:
  const Network& network_;
  Context& context_;
};

}  // namespace tcsexam::cec
