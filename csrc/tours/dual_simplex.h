// Minimises c.x over x >= 0 and rows a.x >= b, in integers alone. The costs must not be negative,
// so that x = 0 is dual feasible, and rows may be added between solves.
#pragma once

#include <cstdint>
#include <vector>

#include "base/error.h"
#include "witness/meter.h"

namespace tcsexam {

struct Constraint {
  std::vector<int8_t> coefficients;
  int64_t bound;
};

class DualSimplex {
 public:
  DualSimplex(std::vector<Int128> costs, Meter& meter);

  void add(Constraint constraint);
  // The rows must allow a solution. Throws Undecided if a number would overflow.
  void solve();

  // These are all over denominator().
  int64_t denominator() const { return denominator_; }
  std::vector<int64_t> point() const;
  // The cost of the point, once it is shown from the constraints and costs alone, without trust in
  // the pivoting, that the point is feasible and that the dual values prove it optimal.
  Int128 certified_value() const;

 private:
  struct Row {
    size_t variable;               // The slack of constraint i is variable costs_.size() + i.
    std::vector<int64_t> entries;  // One for each column, and then the constant.
  };

  size_t leaving_row(bool by_index) const;
  size_t entering_column(const Row& row) const;
  void pivot(Row& row, size_t column);

  std::vector<Int128> costs_;
  Meter& meter_;
  std::vector<Constraint> constraints_;
  std::vector<Row> rows_;
  std::vector<size_t> column_variables_;
  std::vector<Int128> reduced_costs_;
  int64_t denominator_ = 1;
};

}  // namespace tcsexam
