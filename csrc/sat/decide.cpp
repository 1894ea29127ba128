// Decisions: on a fan-in of the most active unjustified cell, or on the most active variable.
#include <algorithm>

#include "sat/solver.h"

namespace tcsexam::sat {

bool Solver::decide() {
  const std::optional<Literal> decision =
      is_justifying_ ? justifying_decision() : most_active_decision();
  if (!decision) return false;
  level_starts_.push_back(trail_.size());
  assign(*decision, kNoClause);
  return true;
}

void Solver::stop_justifying() {
  is_justifying_ = false;
  justified_.clear();
  candidates_.clear();
  for (const Variable variable : active_)
    candidates_.raise(variable, variables_[variable].activity);
  effort_.ticks += active_.size() / 2;
}

void Solver::choose_splitting_literal(std::span<const Literal> assumptions) {
  backtrack(static_cast<uint32_t>(assumptions.size()));
  splitting_literal_ = most_active_decision();
  split_assumptions_.assign(assumptions.begin(), assumptions.end());
}

std::optional<Literal> Solver::most_active_decision() {
  for (; !candidates_.empty(); candidates_.pop()) {
    const Variable variable = candidates_.top();
    ++effort_.ticks;
    if (values_[literal_of(variable)] == kUnassigned) {
      return literal_of(variable, variables_[variable].saved_negated);
    }
  }
  return std::nullopt;
}

std::optional<Literal> Solver::justifying_decision() {
  for (; num_enqueued_ < trail_.size(); ++num_enqueued_) {
    const Variable variable = node_of(trail_[num_enqueued_]);
    if (variables_[variable].is_open && !is_justified(variable)) enqueue(variable);
  }
  for (; !candidates_.empty(); candidates_.pop()) {
    const Variable variable = candidates_.top();
    ++effort_.ticks;
    if (values_[literal_of(variable)] == kUnassigned) continue;
    if (!is_justified(variable)) return choose_fanin(variable);
    if (variables_[variable].level < level()) justified_.push_back({variable, level()});
  }
  return std::nullopt;
}

// The rows of the cell's table that agree with the assignment of its fan-ins.
WordTable Solver::open_rows(const Cell& cell) const {
  WordTable rows = kAllOnes;
  for (uint32_t index = 0; index < cell.size; ++index) {
    const Value value = values_[literal_of(cell.fanins[index])];
    rows &=
        negated_if(value == kIsFalse, kWordInputs[index]) | constant_table(value == kUnassigned);
  }
  return rows;
}

bool Solver::is_justified(Variable variable) const {
  const Cell& cell = cells_[variable];
  const WordTable wrong_rows = negated_if(values_[literal_of(variable)] == kIsTrue, cell.function);
  return (open_rows(cell) & wrong_rows) == 0;
}

void Solver::enqueue(Variable variable) {
  const Cell& cell = cells_[variable];
  float activity = 0;
  for (uint32_t index = 0; index < cell.size; ++index) {
    activity = std::max(activity, variables_[cell.fanins[index]].activity);
  }
  candidates_.raise(variable, activity);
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
  const WordTable wrong_rows =
      open_rows(cell) & negated_if(values_[literal_of(variable)] == kIsTrue, cell.function);
  const Variable fanin = cell.fanins[best];
  if ((wrong_rows & kWordInputs[best]) == 0) return literal_of(fanin);
  if ((wrong_rows & ~kWordInputs[best]) == 0) return literal_of(fanin, true);
  return literal_of(fanin, variables_[fanin].saved_negated);
}

void Solver::bump(Variable variable) {
  constexpr float kRescaleAbove = 1e30f;
  variables_[variable].activity += bump_;
  if (!is_justifying_ && candidates_.contains(variable))
    candidates_.raise(variable, variables_[variable].activity);
  if (bump_ < kRescaleAbove) return;
  for (VariableState& state : variables_) {
    state.activity = state.activity < 1 ? 0 : state.activity / kRescaleAbove;  // No subnormals.
  }
  candidates_.scale_keys(1 / kRescaleAbove);
  bump_ /= kRescaleAbove;
}

}  // namespace tcsexam::sat
