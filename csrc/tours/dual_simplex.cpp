// Each row gives a basic variable as (constant + sum of entry times column variable) / denominator.
// The denominator is the basis's determinant, so by Edmonds's rule every division in a pivot is
// exact.
#include "tours/dual_simplex.h"

#include <numeric>
#include <utility>

namespace tcsexam {
namespace {

// Two products of such entries sum to less than 2^63.
constexpr uint64_t kEntryLimit = uint64_t{1} << 30;
constexpr size_t kNone = SIZE_MAX;

[[noreturn]] void overflow() {
  throw Undecided("the linear program's numbers pass the limit of 127 bits");
}

Int128 times(Int128 one, Int128 other) {
  Int128 product;
  if (__builtin_mul_overflow(one, other, &product)) overflow();
  return product;
}

Int128 plus(Int128 one, Int128 other) {
  Int128 sum;
  if (__builtin_add_overflow(one, other, &sum)) overflow();
  return sum;
}

void require_small(const std::vector<int64_t>& entries) {
  uint64_t all_bits = 0;
  for (const int64_t entry : entries) all_bits |= entry + kEntryLimit;
  if (all_bits >= 2 * kEntryLimit) throw Undecided("a determinant passes the limit of 30 bits");
}

template <typename Number>
void divide_all(std::vector<Number>& numbers, int64_t divisor) {
  if (divisor == 1) return;
  for (Number& number : numbers) number = number == 0 ? 0 : number / divisor;
}

}  // namespace

DualSimplex::DualSimplex(std::vector<Int128> costs, Meter& meter)
    : costs_(std::move(costs)),
      meter_(meter),
      column_variables_(costs_.size()),
      reduced_costs_(costs_) {
  std::iota(column_variables_.begin(), column_variables_.end(), 0);
}

void DualSimplex::add(Constraint constraint) {
  const size_t num_columns = costs_.size();
  Row slack{num_columns + constraints_.size(), std::vector<int64_t>(num_columns + 1)};
  slack.entries.back() = -constraint.bound * denominator_;
  for (size_t column = 0; column < num_columns; ++column) {
    const size_t variable = column_variables_[column];
    if (variable >= num_columns) continue;
    slack.entries[column] = constraint.coefficients[variable] * denominator_;
  }
  for (const Row& row : rows_) {
    if (row.variable >= num_columns || constraint.coefficients[row.variable] == 0) continue;
    for (size_t column = 0; column <= num_columns; ++column) {
      slack.entries[column] += constraint.coefficients[row.variable] * row.entries[column];
    }
  }
  require_small(slack.entries);
  rows_.push_back(std::move(slack));
  constraints_.push_back(std::move(constraint));
}

void DualSimplex::solve() {
  // Bland's rule is slow but cannot cycle, so it takes over once progress is overdue.
  const size_t patience = 8 * rows_.size();
  for (size_t num_pivots = 0;; ++num_pivots) {
    const size_t leaving = leaving_row(num_pivots > patience);
    if (leaving == kNone) return;
    meter_.spend(rows_.size() * costs_.size());
    pivot(rows_[leaving], entering_column(rows_[leaving]));
  }
}

size_t DualSimplex::leaving_row(bool by_index) const {
  size_t chosen = kNone;
  for (size_t index = 0; index < rows_.size(); ++index) {
    const Row& row = rows_[index];
    if (row.entries.back() >= 0) continue;
    if (chosen == kNone || (by_index ? row.variable < rows_[chosen].variable
                                     : row.entries.back() < rows_[chosen].entries.back())) {
      chosen = index;
    }
  }
  return chosen;
}

size_t DualSimplex::entering_column(const Row& row) const {
  size_t chosen = kNone;
  for (size_t column = 0; column < costs_.size(); ++column) {
    if (row.entries[column] <= 0) continue;
    if (chosen != kNone) {
      const Int128 ratio = times(reduced_costs_[column], row.entries[chosen]);
      const Int128 least = times(reduced_costs_[chosen], row.entries[column]);
      const bool later = column_variables_[column] > column_variables_[chosen];
      if (ratio > least || (ratio == least && later)) continue;
    }
    chosen = column;
  }
  if (chosen == kNone) throw Undecided("the linear program has no solution");
  return chosen;
}

void DualSimplex::pivot(Row& row, size_t column) {
  const int64_t element = row.entries[column];
  for (Row& other : rows_) {
    const int64_t factor = other.entries[column];
    if (&other == &row || (factor == 0 && element == denominator_)) continue;
    for (size_t index = 0; index < other.entries.size(); ++index) {
      other.entries[index] = other.entries[index] * element - factor * row.entries[index];
    }
    divide_all(other.entries, denominator_);
    other.entries[column] = factor;
    require_small(other.entries);
  }
  const Int128 factor = reduced_costs_[column];
  for (size_t index = 0; index < reduced_costs_.size(); ++index) {
    reduced_costs_[index] =
        plus(times(reduced_costs_[index], element), times(factor, -row.entries[index]));
  }
  divide_all(reduced_costs_, denominator_);
  reduced_costs_[column] = factor;

  for (int64_t& entry : row.entries) entry = -entry;
  row.entries[column] = std::exchange(denominator_, element);
  std::swap(row.variable, column_variables_[column]);
}

std::vector<int64_t> DualSimplex::point() const {
  std::vector<int64_t> values(costs_.size());
  for (const Row& row : rows_) {
    if (row.variable < values.size()) values[row.variable] = row.entries.back();
  }
  return values;
}

Int128 DualSimplex::certified_value() const {
  const size_t num_variables = costs_.size();
  const std::vector<int64_t> values = point();
  bool holds = denominator_ > 0;
  for (const Constraint& constraint : constraints_) {
    holds &= std::inner_product(values.begin(), values.end(), constraint.coefficients.begin(),
                                int64_t{0}) >= constraint.bound * denominator_;
  }
  Int128 dual_value = 0;
  std::vector<Int128> loads(num_variables);
  for (size_t column = 0; column < num_variables; ++column) {
    if (column_variables_[column] < num_variables) continue;
    const Constraint& tight = constraints_[column_variables_[column] - num_variables];
    const Int128 price = reduced_costs_[column];
    holds &= price >= 0;
    dual_value = plus(dual_value, times(price, tight.bound));
    for (size_t variable = 0; variable < num_variables; ++variable) {
      loads[variable] = plus(loads[variable], times(price, tight.coefficients[variable]));
    }
  }
  Int128 value = 0;
  for (size_t variable = 0; variable < num_variables; ++variable) {
    holds &= values[variable] >= 0 && loads[variable] <= times(costs_[variable], denominator_);
    value = plus(value, times(costs_[variable], values[variable]));
  }
  if (!holds || value != dual_value) throw std::logic_error("a wrong certificate of optimality");
  return value;
}

}  // namespace tcsexam
