// Decides output pairs by simulating every value of the inputs that they depend on.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "cec/context.h"
#include "cec/used_inputs.h"
#include "circuit/exhaustive.h"

namespace tcsexam::cec {

class Enumeration {
 public:
  // Empty if the pairs depend on too many inputs.
  static std::optional<Enumeration> of(const Network& network);

  // Known beforehand, in the unit of Statistics::work.
  uint64_t work() const;
  // For each thread.
  size_t memory_bytes() const { return plan_.memory_bytes(); }
  // Empty if all pairs are equal. Adds what it took to `spent`.
  std::optional<Counterexample> run(const Context& context, uint64_t& spent) const;

 private:
  Enumeration(const Aig& circuit, UsedInputs support)
      : plan_(support.narrowed(circuit), InputOrder::kCheapest), support_(std::move(support)) {}

  ExhaustivePlan plan_;
  UsedInputs support_;
};

}  // namespace tcsexam::cec
