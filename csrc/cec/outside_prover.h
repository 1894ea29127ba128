// Hands all output pairs to a general SAT solver, as one formula.
#pragma once

#include "cec/context.h"
#include "cec/prover.h"

namespace tcsexam::cec {

class OutsideProver : public Prover {
 public:
  OutsideProver(const Network& network, Context& context) : network_(network), context_(context) {}

  // The candidates are the output pairs. The solver starts afresh each time.
  Answer prove(std::span<const Candidate> candidates, uint64_t budget) override;

 private:
  const Network& network_;
  Context& context_;
};

}  // namespace tcsexam::cec
