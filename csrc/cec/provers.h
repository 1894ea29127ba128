// The list of provers that the scheduler runs. A further prover takes one line in provers.cpp.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "cec/context.h"
#include "cec/prover.h"

namespace tcsexam::cec {

struct ProverKind {
  const char* name;  // In the statistics, and for Options::disabled.
  std::unique_ptr<Prover> (*make)(const Network&, Context&);
  ProverBudget budget;
  // Only for a prover that can tell beforehand what deciding all output pairs will take.
  std::optional<uint64_t> (*work_to_finish)(const Network&, Context&) = nullptr;
};

// Where two turns are due at once, the earlier prover goes first.
std::vector<ProverKind> prover_kinds(const Tuning& tuning);

}  // namespace tcsexam::cec
