#include "sat/deriver.h"

#include <algorithm>
#include <stdexcept>

namespace tcsexam::sat {

void Deriver::assume(StepId id, std::initializer_list<Literal> clause) {
  if (id == kNoStep) return;
  Premise& premise = premises_.emplace_back(Premise{id, static_cast<uint32_t>(clause.size()), {}});
  std::copy(clause.begin(), clause.end(), premise.literals.begin());
}

StepId Deriver::derive(std::span<const Literal> clause) {
  trail_.clear();
  for (const Literal literal : clause) {
    if (!holds(literal ^ 1)) trail_.push_back({literal ^ 1, nullptr, false});
  }
  return refute_assumptions();
}

// The trail holds assumptions only, before and after.
StepId Deriver::refute_assumptions() {
  const size_t num_assumed = trail_.size();
  if (const Premise* conflict = propagate()) {
    const StepId id = log_conflict(*conflict, num_assumed);
    trail_.resize(num_assumed);
    return id;
  }
  const Literal split = choose_split();
  trail_.resize(num_assumed);
  trail_.push_back({split, nullptr, false});
  const StepId if_true = refute_assumptions();
  trail_.back().literal ^= 1;
  const StepId if_false = refute_assumptions();
  trail_.pop_back();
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
      if (num_open == 1 && !holds(open)) trail_.push_back({open, &premise, false});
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
    for (size_t place = num_assumed; place < trail_.size(); ++place) {
      for (uint32_t index = 0; index < premise.size; ++index) {
        trail_[place].needed |= (trail_[place].literal ^ 1) == premise.literals[index];
      }
    }
  };
  hints_.clear();
  cite(conflict);
  for (size_t place = trail_.size(); place-- > num_assumed;) {
    if (trail_[place].needed) cite(*trail_[place].reason);
  }
  std::ranges::reverse(hints_);
  return log_assumptions(num_assumed);
}

StepId Deriver::log_assumptions(size_t num_assumed) {
  clause_.clear();
  for (size_t place = 0; place < num_assumed; ++place) clause_.push_back(trail_[place].literal ^ 1);
  return log_.add(clause_, hints_);
}

bool Deriver::holds(Literal literal) const {
  for (const Assignment& assignment : trail_) {
    if (assignment.literal == literal) return true;
  }
  return false;
}

}  // namespace tcsexam::sat
