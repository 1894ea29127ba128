// Conflict analysis: first implication point, recursive minimisation, and the hints for the proof.
#include <algorithm>

#include "sat/solver.h"

namespace tcsexam::sat {
namespace {

constexpr uint32_t kMaxMinimizeDepth = 100;
constexpr uint32_t kGoodGlue = 6;
constexpr uint32_t kGoodUses = 2;
constexpr float kBumpGrowth = 1.05f;

}  // namespace

// Learns a lemma, jumps back to where it is a unit and asserts it. Returns its glue.
uint32_t Solver::learn_from(ClauseRef conflict) {
  ++effort_.conflicts;
  resolve_to_first_implication_point(conflict);
  count_levels(lemma_);
  const auto is_redundant = [&](Literal literal) { return is_implied(node_of(literal), 0); };
  lemma_.erase(std::remove_if(lemma_.begin() + 1, lemma_.end(), is_redundant), lemma_.end());
  effort_.ticks += marked_.size();
  clear_marks();
  const uint32_t glue = count_levels(lemma_);
  const StepId id = log_ ? log_lemma(conflict) : kNoStep;

  const auto level_of = [&](Literal literal) { return variables_[node_of(literal)].level; };
  uint32_t target_level = 0;
  if (lemma_.size() > 1) {
    std::swap(lemma_[1], *std::ranges::max_element(lemma_.begin() + 1, lemma_.end(), {}, level_of));
    target_level = level_of(lemma_[1]);
  }
  backtrack(target_level);
  assign(lemma_[0], store(lemma_, id, glue));
  bump_ *= kBumpGrowth;
  return glue;
}

void Solver::resolve_to_first_implication_point(ClauseRef conflict) {
  lemma_.assign(1, 0);
  uint32_t num_unresolved = 0;
  size_t place = trail_.size();
  ClauseRef clause = conflict;
  do {
    note_use(clause);
    for (const Literal literal : literals_of(clause)) {
      const VariableState& state = variables_[node_of(literal)];
      if (state.mark != kUnmarked || state.level == 0) continue;
      set_mark(node_of(literal), kInClause);
      bump(node_of(literal));
      if (state.level == level()) {
        ++num_unresolved;
      } else {
        lemma_.push_back(literal);
      }
    }
    do --place;
    while (variables_[node_of(trail_[place])].mark == kUnmarked);
    clause = variables_[node_of(trail_[place])].reason;
  } while (--num_unresolved > 0);
  lemma_[0] = trail_[place] ^ 1;
}

// Whether the variable's value follows from the other literals of the lemma.
bool Solver::is_implied(Variable variable, uint32_t depth) {
  const VariableState& state = variables_[variable];
  if (state.level == 0) return true;
  if (depth > 0 && state.mark != kUnmarked) return state.mark != kNotImplied;
  const bool level_in_lemma = level_stamps_[state.level] == stamp_;
  if (state.reason == kNoClause || !level_in_lemma || depth > kMaxMinimizeDepth) return false;
  const bool implied = std::ranges::all_of(literals_of(state.reason), [&](Literal literal) {
    return node_of(literal) == variable || is_implied(node_of(literal), depth + 1);
  });
  if (depth > 0) set_mark(variable, implied ? kImplied : kNotImplied);
  return implied;
}

// A lemma that takes part in a conflict stays longer, the more so if it spans few levels.
void Solver::note_use(ClauseRef clause) {
  uint32_t glue = glue_of(clause);
  if (glue <= kLastingGlue) return;
  glue = std::clamp(count_levels(literals_of(clause)), kLastingGlue + 1, glue);
  arena_[clause + kQuality] = glue << kGlueShift | (glue <= kGoodGlue ? kGoodUses : 1);
}

// Also stamps the levels.
uint32_t Solver::count_levels(std::span<const Literal> literals) {
  if (level_stamps_.size() <= level()) level_stamps_.resize(level() + 1);
  ++stamp_;
  uint32_t count = 0;
  for (const Literal literal : literals) {
    uint64_t& stamp = level_stamps_[variables_[node_of(literal)].level];
    count += stamp != stamp_;
    stamp = stamp_;
  }
  return count;
}

// The earliest false assumption is the one whose reasons contradict no other.
void Solver::explain_failure(std::span<const Literal> assumptions) {
  if (!log_) return;
  lemma_.clear();
  for (const Literal assumption : assumptions) lemma_.push_back(assumption ^ 1);
  const Literal earliest = *std::ranges::find_first_of(trail_, lemma_);
  refutation_ = log_lemma(variables_[node_of(earliest)].reason);
}

// Walks from the conflict through the reasons down to the lemma, citing each after its own.
StepId Solver::log_lemma(ClauseRef conflict) {
  named_lemma_.clear();
  for (const Literal literal : lemma_) {
    set_mark(node_of(literal), kCited);
    named_lemma_.push_back(literal_of(names_[node_of(literal)], is_negated(literal)));
  }
  hints_.clear();
  citing_.assign(1, {conflict, 0});
  while (!citing_.empty()) {
    auto& [clause, next] = citing_.back();
    const std::span<Literal> literals = literals_of(clause);
    while (next < literals.size() && variables_[node_of(literals[next])].mark == kCited) ++next;
    if (next == literals.size()) {
      StepId& step = arena_[clause + kStep];
      if (step == kNoStep) step = justify_(literals);
      hints_.push_back(step);
      citing_.pop_back();
    } else {
      const Variable variable = node_of(literals[next]);
      set_mark(variable, kCited);
      citing_.emplace_back(variables_[variable].reason, 0);
    }
  }
  clear_marks();
  return log_->add(named_lemma_, hints_);
}

void Solver::set_mark(Variable variable, Mark mark) {
  variables_[variable].mark = mark;
  marked_.push_back(variable);
}

void Solver::clear_marks() {
  for (const Variable variable : marked_) variables_[variable].mark = kUnmarked;
  marked_.clear();
}

}  // namespace tcsexam::sat
