// An instance whose answers are circuits that must be proved equivalent to it.
#pragma once

#include <cstdint>

#include "cec/options.h"
#include "grading/grader.h"

namespace tcsexam::cec {

class CircuitInstance : public Instance {
 public:
  // The answer's value. `outside_solver` may be empty; then more answers stay undecided.
  virtual uint64_t check_circuit(const Text& answer, const Control& control,
                                 const OutsideSolver& outside_solver) const = 0;

  Outcome check(const Answer& answer, const Control& control) const final {
    return check_circuit(answer.text, control, {});
  }
};

}  // namespace tcsexam::cec
