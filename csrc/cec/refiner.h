// Keeps a sweep's classes up to date with what SAT has found, and with further simulation.
#pragma once

#include <cstdint>
#include <vector>

#include "cec/classes.h"
#include "cec/context.h"
#include "cec/simulator.h"

namespace tcsexam::cec {

// The first classes of a network, from random simulation. Like all that simulates here, it throws
// Difference if a pattern tells an output pair apart.
ClassKeys random_signatures(const Network& network, Context& context);

class Refiner {
 public:
  Refiner(const Network& network, Classes& classes, Context& context)
      : network_(network), classes_(classes), context_(context), simulator_(network) {}

  // `work` is what it took to find the pattern.
  void add(Pattern pattern, uint64_t work);
  // Whether finding the waiting patterns has cost as much as simulating them will.
  bool is_due() const { return finding_work_ > run_work(); }
  // Simulates the waiting patterns, and returns the work.
  uint64_t flush();

  // Simulates fresh patterns, in proportion to the work that false candidates may have cost.
  void search(uint64_t wasted_work);

 private:
  uint64_t run_work() const;
  uint64_t run();

  const Network& network_;
  Classes& classes_;
  Context& context_;
  Simulator simulator_;
  std::vector<Pattern> patterns_;
  uint64_t finding_work_ = 0;
  uint64_t search_work_ = 0;
};

}  // namespace tcsexam::cec
