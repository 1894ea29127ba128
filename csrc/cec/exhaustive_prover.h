// Decides all output pairs at once, by enumerating the inputs that they depend on.
#pragma once

#include <optional>

#include "cec/context.h"
#include "cec/prover.h"

namespace tcsexam::cec {

class ExhaustiveProver : public Prover {
 public:
  ExhaustiveProver(const Network& network, Context& context)
      : network_(network), context_(context) {}

  // Empty if the pairs depend on too many inputs.
  static std::optional<uint64_t> work(const Network& network, Context& context);
  // The candidates are the output pairs, and the budget is what work() gave.
  Answer prove(std::span<const Candidate> candidates, uint64_t budget) override;

 private:
  const Network& network_;
  Context& context_;
};

}  // namespace tcsexam::cec
