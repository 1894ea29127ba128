// The exact optimum of the subtour relaxation of the travelling salesman problem.
#pragma once

#include "tours/metric.h"

namespace tcsexam {

// All numbers are over `denominator`.
struct SubtourOptimum {
  Int128 value = 0;
  int64_t denominator = 1;
  std::vector<int64_t> weights;  // A symmetric matrix, row by row.
};

// For 3 to 32 cities, with no negative cost. The point is verified to be feasible, and a dual
// solution to have its value, before it is returned. Throws Undecided if a number would overflow.
SubtourOptimum solve_subtour_relaxation(const Costs& costs, Meter& meter);
// Likewise, under the default budget.
SubtourOptimum solve_subtour_relaxation(const Costs& costs);

}  // namespace tcsexam
