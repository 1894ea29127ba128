// The next sweep, on a thread of its own while the other provers take their turns.
//
// Most of those turns leave the network as it is. Then this sweep has found exactly what it would
// have found in its own turn, so threads still decide only when work is done. Otherwise it is
// dropped.
#pragma once

#include <cstdint>
#include <optional>

#include "cec/context.h"
#include "cec/prover.h"

namespace tcsexam::cec {

class EarlySweep {
 public:
  // `main` has no certificate. Throws Undecided if there is no room for it.
  EarlySweep(const Network& network, const Context& main, uint64_t max_work);
  ~EarlySweep() { context_.is_abandoned = true; }

  // Helps it to its end, and leaves `main` as the sweep's own turn would have. Throws what that
  // would have, but returns nothing if a limit of time or memory was reached.
  std::optional<Answer> finish(Context& main);

 private:
  void hand_over(Context& main);

  Options options_;
  Context context_;
  Answer answer_;
  std::optional<ThreadPool::Loop> loop_;  // Its destructor waits for the sweep.
};

}  // namespace tcsexam::cec
