// Decision diagrams as a prover, for what differs above the logic that the circuits share.
#pragma once

#include "cec/context.h"
#include "cec/prover.h"

namespace tcsexam::cec {

class DiagramProver : public Prover {
 public:
  DiagramProver(const Network& network, Context& context) : network_(network), context_(context) {}

  // The candidates are the output pairs.
  Answer prove(std::span<const Candidate> candidates, uint64_t budget) override;

 private:
  const Network& network_;
  Context& context_;
};

}  // namespace tcsexam::cec
