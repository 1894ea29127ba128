#include "sat/deriver.h"

#include <algorithm>
#include <stdexcept>

namespace tcsexam::sat {

void Deriver::assume(StepId id, std::initializer_list<Literal> clause) {
  if (id == kNoStep) return;
  Premise& premise = premises_.emplace_back(Premise{id, static_cast<uint32_t>(clause.size()), {}});
  std::copy(clause.begin(), clause.end(), premise.literals.begin());
  make_room(clause);
}

StepId Deriver::derive(std::span<const Literal> clause) {
  backtrack(0);
  make_room(clause);
  for (const Literal literal : clause) {
    if (!holds(literal ^ 1)) assign(literal ^ 1, nullptr);
  }
  return refute_assumptions();
}

// The trail holds assumptions only, before and after.
StepId Deriver::refute_assumptions() {
  const size_t num_assumed = trail_.size();
  if (const Premise* conflict = propagate()) {
    const StepId id = log_conflict(*conflict, num_assumed);
    backtrack(num_assumed);
    return id;
  }
  const Literal split = choose_split();
  backtrack(num_assumed);
  assign(split, nullptr);
  const StepId if_true = refute_assumptions();
  backtrack(num_assumed);
  assign(split ^ 1, nullptr);
  const StepId if_false = refute_assumptions();
  backtrack(num_assumed);
  hints_ = {if_true, if_false};
  return log_assumptions(num_assumed);
}

// A repeated literal counts twice, as it does for the strictest checkers.
const Deriver::Premise* Deriver::propagate() {
  size_t size_before;
  do {
    size_before = trail_.size();
    for (const Premise& premise : premises_) {
      uint32_t num_open = 0;
      Literal open = 0;
      for (uint32_t index = 0; index < premise.size && num_open < 2; ++index) {
        if (holds(premise.literals[index] ^ 1)) continue;
        open = premise.literals[index];
        ++num_open;
      }
      if (num_open == 0) return &premise;
      if (num_open == 1 && !holds(open)) assign(open, &premise);
    }
  } while (trail_.size() > size_before);
  return nullptr;
}

Literal Deriver::choose_split() const {
  for (const Premise& premise : premises_) {
    const std::span literals(premise.literals.data(), premise.size);
    if (std::ranges::any_of(literals, [&](Literal literal) { return holds(literal); })) continue;
    for (auto literal = literals.rbegin(); literal != literals.rend(); ++literal) {
      if (!holds(*literal ^ 1)) return *literal;
    }
  }
  throw std::logic_error("a proof step does not follow from its premises");
}

// Cites only the propagations that the conflict rests on.
StepId Deriver::log_conflict(const Premise& conflict, size_t num_assumed) {
  const auto cite = [&](const Premise& premise) {
    hints_.push_back(premise.id);
    for (uint32_t index = 0; index < premise.size; ++index) {
      State& state = states_[premise.literals[index] ^ 1];
      state = state == kNotTrue ? kNotTrue : kNeeded;
    }
  };
  hints_.clear();
  cite(conflict);
  for (size_t place = trail_.size(); place-- > num_assumed;) {
    if (states_[trail_[place].literal] == kNeeded) cite(*trail_[place].reason);
  }
  std::ranges::reverse(hints_);
  return log_assumptions(num_assumed);
}

StepId Deriver::log_assumptions(size_t num_assumed) {
  clause_.clear();
  for (size_t place = 0; place < num_assumed; ++place) clause_.push_back(trail_[place].literal ^ 1);
  return log_.add(clause_, hints_);
}

void Deriver::assign(Literal literal, const Premise* reason) {
  trail_.push_back({literal, reason});
  states_[literal] = kIsTrue;
}

void Deriver::backtrack(size_t size) {
  for (; trail_.size() > size; trail_.pop_back()) states_[trail_.back().literal] = kNotTrue;
}

void Deriver::make_room(std::span<const Literal> literals) {
  for (const Literal literal : literals) {
    if ((literal | 1) >= states_.size()) states_.resize((size_t{literal} | 1) + 1, kNotTrue);
  }
}

}  // namespace tcsexam::sat
