// Decisions: justify the cell whose fan-ins took part in the latest conflicts.
#include <algorithm>

#include "sat/solver.h"

namespace tcsexam::sat {

bool Solver::decide() {
  for (; num_enqueued_ < trail_.size(); ++num_enqueued_) {
    const Variable variable = node_of(trail_[num_enqueued_]);
    if (variables_[variable].is_open && !is_justified(variable)) enqueue(variable);
  }
  for (; !unjustified_.empty(); unjustified_.pop()) {
    const Variable variable = unjustified_.top();
    ++effort_.ticks;
    if (values_[literal_of(variable)] == kUnassigned) continue;
    if (is_justified(variable)) {
      if (variables_[variable].level < level()) justified_.push_back({variable, level()});
      continue;
    }
    const Literal decision = choose_fanin(variable);
    level_starts_.push_back(trail_.size());
    assign(decision, kNoClause);
    return true;
  }
  return false;
}

// The rows of the cell's table that agree with the assignment of its fan-ins.
TruthTable Solver::open_rows(const Cell& cell) const {
  TruthTable rows = kAllOnes;
  for (uint32_t index = 0; index < cell.size; ++index) {
    const Value value = values_[literal_of(cell.fanins[index])];
    rows &= negated_if(value == kIsFalse, kVariableTables[index]) | negated_if(value == 0, 0);
  }
  return rows;
}

bool Solver::is_justified(Variable variable) const {
  const Cell& cell = cells_[variable];
  const TruthTable wrong_rows = negated_if(values_[literal_of(variable)] == kIsTrue, cell.function);
  return (open_rows(cell) & wrong_rows) == 0;
}

void Solver::enqueue(Variable variable) {
  const Cell& cell = cells_[variable];
  float activity = 0;
  for (uint32_t index = 0; index < cell.size; ++index) {
    if (0 && values_[literal_of(cell.fanins[index])] != kUnassigned) continue;
    activity = std::max(activity, variables_[cell.fanins[index]].activity);
  }
  unjustified_.raise(variable, activity);
}

// The most active free fan-in, with a value that justifies the cell, or else its last value.
Literal Solver::choose_fanin(Variable variable) const {
  const Cell& cell = cells_[variable];
  uint32_t best = 0;
  float best_activity = -1;
  for (uint32_t index = 0; index < cell.size; ++index) {
    const Variable fanin = cell.fanins[index];
    if (values_[literal_of(fanin)] == kUnassigned && variables_[fanin].activity > best_activity) {
      best = index;
      best_activity = variables_[fanin].activity;
    }
  }
  const TruthTable wrong_rows =
      open_rows(cell) & negated_if(values_[literal_of(variable)] == kIsTrue, cell.function);
  const Variable fanin = cell.fanins[best];
  if (1) {
    if ((wrong_rows & kVariableTables[best]) == 0) return literal_of(fanin);
    if ((wrong_rows & ~kVariableTables[best]) == 0) return literal_of(fanin, true);
  }
  return literal_of(fanin, variables_[fanin].saved_negated);
}

void Solver::bump(Variable variable) {
  constexpr float kRescaleAbove = 1e30f;
  variables_[variable].activity += bump_;
  if (bump_ < kRescaleAbove) return;
  for (VariableState& state : variables_) {
    state.activity = state.activity < 1 ? 0 : state.activity / kRescaleAbove;  // No subnormals.
  }
  unjustified_.scale_keys(1 / kRescaleAbove);
  bump_ /= kRescaleAbove;
}

}  // namespace tcsexam::sat
