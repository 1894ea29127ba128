// Decides problems whose constraints have no variables, by evaluating them.
//
// Macros, constraints and definitions become straight-line programs whose sorts are checked first,
// so an ill-sorted branch cannot hide behind an `ite`. Every operator is total and exact. For
// anything else there is no verdict from here, and the prover is asked.
#pragma once

#include <memory>

#include "sygus/solution.h"

namespace tcsexam::sygus {

class Examples {
 public:
  // The problem must outlive this.
  explicit Examples(const Problem& problem);
  ~Examples();

  // Whether each constraint holds, if that can be told here.
  std::optional<std::vector<bool>> evaluate(const Solution& solution, const Control& control) const;

 private:
  class Compiled;

  std::unique_ptr<const Compiled> compiled_;  // Empty if the problem is not of this kind.
};

}  // namespace tcsexam::sygus
