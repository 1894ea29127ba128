// Runs one grader over many witnesses, on several threads where that pays.
#pragma once

#include <cstdint>
#include <vector>

#include "witness/finding.h"
#include "witness/meter.h"
#include "witness/table.h"

namespace tcsexam {

struct BatchOptions {
  // Fills in the finding. It may instead throw Rejection or Undecided.
  void (*judge)(void* grader, const Table&, Finding&, Meter&) = nullptr;
  void* grader = nullptr;
  // Asked now and then, on the calling thread.
  bool (*should_stop)(void* caller) = nullptr;
  void* caller = nullptr;

  uint64_t max_violations = 1;
  double budget = 1;
  unsigned threads = 1;
};

// Gives one finding for each table. False if it was told to stop. Throws only std::bad_alloc.
bool judge_all(const std::vector<Table>& tables, std::vector<Finding>& findings,
               const BatchOptions& options);

}  // namespace tcsexam
