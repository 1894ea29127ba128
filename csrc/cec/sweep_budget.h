// How much work each query of a sweep may take.
//
// Most candidates that resist a short query are not needed: the gates above them merge anyway, and
// they drop out of the network. So a sweep gives up on a gate early, and spends ever less above or
// after an unbroken run of such failures. The next sweep returns, with more, to those that matter.
#pragma once

#include <cstdint>
#include <vector>

#include "cec/comparison.h"
#include "cec/network.h"
#include "cec/tuning.h"

namespace tcsexam::cec {

struct SweepLimits {
  uint64_t query_work;  // For one query.
  uint64_t patience;    // The work of so many may be wasted, beyond what successes pay for.
  uint64_t work;        // Once the statistics show so much, no further query starts.
  bool thorough;        // Whether SAT also compares nodes that serve the same circuits.
};

class SweepBudget {
 public:
  SweepBudget(const Network& network, SweepLimits limits, const SweepOptions& options);

  // Call when a gate is built, and again if it becomes one with `partner`.
  void inherit(uint32_t node);
  void join(uint32_t node, uint32_t partner);

  // Zero if the query is not worth starting. `pending_work` went into queries that were set aside.
  uint64_t work_for(uint32_t node, uint32_t partner, bool is_output, bool is_crowded,
                    uint64_t pending_work) const;
  // While there is credit, a sweep may also start queries that mostly merge nothing. Without, it
  // keeps to local ones between the two circuits, so that its time stays linear.
  bool has_credit() const { return credit_ > 0; }

  void record(uint32_t node, Finding finding, uint64_t work, bool is_output);
  void record_merge();
  void record_simulation(uint64_t work) { credit_ -= static_cast<int64_t>(work); }
  // The credit spent on queries that merged nothing.
  uint64_t wasted_work() const { return wasted_work_; }

 private:
  uint64_t halved(uint64_t work, uint64_t times) const;

  const Network& network_;
  const SweepOptions& options_;
  const SweepLimits limits_;
  std::vector<uint8_t> doubts_;  // The most failures on a path to the node since a shared one.
  const int64_t first_credit_;
  int64_t credit_;
  bool has_credit_for_outputs_ = true;  // They get the most, whatever lies below, until one fails.
  uint64_t wasted_work_ = 0;
  // Since the last query that succeeded, wherever it was.
  uint64_t failures_in_row_ = 0;
  uint64_t waste_in_row_ = 0;
};

}  // namespace tcsexam::cec
