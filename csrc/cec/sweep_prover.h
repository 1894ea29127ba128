// Sweeping as a prover. Each turn is one sweep, which allows its queries more work than the last.
#pragma once

#include "cec/context.h"
#include "cec/prover.h"

namespace tcsexam::cec {

class SweepProver : public Prover {
 public:
  SweepProver(const Network& network, Context& context) : network_(network), context_(context) {}

  // A sweep limits its own waste, and goes on for as long as its queries succeed. So it stops
  // only at the context's limit of work, and not at `budget`. It may also throw Difference.
  Answer prove(std::span<const Candidate> candidates, uint64_t budget) override;

 private:
  const Network& network_;
  Context& context_;
};

}  // namespace tcsexam::cec
