// What every method of proof has in common: candidate pairs and a budget go in, and equalities, a
// counterexample or nothing come out.
//
// A prover is made for one network, which it only reads, and may keep what it learns from one call
// to the next. Its answers must depend on its calls alone, never on a clock or on other threads.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "base/control.h"
#include "cec/certificate.h"
#include "cec/network.h"
#include "cec/patterns.h"

namespace tcsexam::cec {

// Two literals of the prover's network that may be equal.
struct Candidate {
  Literal x;
  Literal y;
};

struct Equality {
  Literal x;
  Literal y;
  Link link;  // The steps that prove it, if the prover was given a log.
};

// A candidate that is neither among the equalities nor refuted stays unknown.
struct Answer {
  // Candidates as they were given, or any other literals of the network.
  std::vector<Equality> equalities{};
  // Inputs on which a candidate differs. They are replayed before they are believed.
  std::optional<Pattern> counterexample{};
  uint64_t work = 0;      // In ticks. A tick is about one visit to a clause, or 15 ns.
  bool is_final = false;  // Whether a larger budget would be of no use.
  // In place of the equalities, from a prover that has merged them itself.
  std::optional<Reduction> reduction{};
};

// What a prover may use while it works. All of it outlives the prover.
struct ProverContext {
  const Control& control;
  // To be called every few milliseconds, from any thread. It throws when the answer no longer
  // matters or a limit is reached, and the prover is then not called again.
  const std::function<void()>& poll;
  // Throws Undecided if the prover cannot hold so many bytes within the memory limit.
  const std::function<void(uint64_t)>& check_memory;
  // Both are null unless a certificate is wanted. No other thread writes to this log.
  Certificate* certificate;
  sat::ProofLog* log;
};

class Prover {
 public:
  virtual ~Prover() = default;

  // Spends about `budget` ticks at most. A further call may resume where this one stopped.
  virtual Answer prove(std::span<const Candidate> candidates, uint64_t budget) = 0;
};

}  // namespace tcsexam::cec
