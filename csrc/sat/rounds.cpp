// A solver as one of a team: copying another, going on in rounds, and trading lemmas.
#include <algorithm>

#include "sat/solver.h"

namespace tcsexam::sat {

void Solver::copy_from(const Solver& other) {
  arena_ = other.arena_;
  learned_limit_ = other.learned_limit_;
  values_ = other.values_;
  variables_ = other.variables_;
  active_ = other.active_;
  if (log_) names_ = other.names_;
  bump_ = other.bump_;
  splitting_literal_.reset();
}

void Solver::begin_rounds() {
  traded_end_ = arena_.size();
  stop_justifying();
}

void Solver::begin_rounds_as_copy() {
  watches_.resize(values_.size());
  parked_.resize(num_variables());
  units_.resize(num_variables());
  active_with_unit_.clear();
  reset_decisions();
  candidates_.resize(num_variables());
  for (const Variable variable : active_) {
    variables_[variable].has_unit = false;
    variables_[variable].saved_negated ^= true;  // So that it searches elsewhere.
  }
  const auto is_inactive = [&](Literal literal) { return values_[literal] == kInactive; };
  for (size_t clause = 1; clause < arena_.size(); clause += kHeaderWords + arena_[clause + kSize]) {
    if (std::ranges::any_of(literals_of(clause), is_inactive)) arena_[clause + kQuality] = kDropped;
  }
  pack();
  begin_rounds();
}

// In a wide window the assumptions alone may take a round's ticks, so it goes on to a conflict.
Answer Solver::resume(std::span<const Literal> assumptions, uint64_t tick_limit) {
  poll_();
  owes_conflict_ = true;
  return search_and_reduce(assumptions, tick_limit);
}

std::optional<Literal> Solver::splitting_literal(std::span<const Literal> assumptions) const {
  return std::ranges::equal(assumptions, split_assumptions_) ? splitting_literal_ : std::nullopt;
}

void Solver::give_lemmas(Lemmas& lemmas, uint32_t max_glue) {
  lemmas.clear();
  for (size_t clause = traded_end_, words; clause < arena_.size(); clause += words) {
    words = kHeaderWords + arena_[clause + kSize];
    if (glue_of(clause) > max_glue) continue;
    lemmas.insert(lemmas.end(), &arena_[clause], &arena_[clause] + words);
  }
  traded_end_ = arena_.size();
}

// Nothing is assigned, so any two literals can be watched.
void Solver::take_lemmas(const Lemmas& lemmas) {
  for (size_t clause = 0; clause < lemmas.size(); clause += kHeaderWords + lemmas[clause + kSize]) {
    store({&lemmas[clause + kHeaderWords], lemmas[clause + kSize]}, lemmas[clause + kStep],
          lemmas[clause + kQuality] >> kGlueShift);
  }
  effort_.ticks += lemmas.size() / 4;
  traded_end_ = arena_.size();
}

StepId Solver::log_refutation(std::span<const Literal> assumptions, std::span<const StepId> hints) {
  if (!log_) return kNoStep;
  named_lemma_.clear();
  for (const Literal literal : assumptions) {
    named_lemma_.push_back(literal_of(names_[node_of(literal)], !is_negated(literal)));
  }
  return log_->add(named_lemma_, hints);
}

}  // namespace tcsexam::sat
