#include "sat/solver.h"

#include <algorithm>
#include <new>
#include <stdexcept>

namespace tcsexam::sat {
namespace {

constexpr size_t kMaxArenaWords = size_t{1} << 31;
constexpr uint64_t kTicksBetweenPolls = 1 << 16;
constexpr uint64_t kJustifyingConflicts = 50;
constexpr size_t kFirstWatches = 6;
constexpr size_t kLearnedLimitStep = 300;

}  // namespace

Variable Solver::add_variable(uint32_t name) {
  const auto variable = static_cast<Variable>(variables_.size());
  variables_.emplace_back();
  cells_.emplace_back();
  parked_.emplace_back();
  names_.push_back(name);
  units_.push_back(kNoClause);
  values_.insert(values_.end(), 2, kInactive);
  watches_.resize(values_.size());
  candidates_.add_variable();
  return variable;
}

size_t Solver::memory_bytes() const {
  constexpr size_t kBytesPerVariable = 256;  // With its watch lists.
  return 2 * arena_.capacity() * sizeof(uint32_t) + num_variables() * kBytesPerVariable;
}

void Solver::add_clause(std::span<const Literal> literals) {
  store(literals, kNoStep, 0);
}

Solver::ClauseRef Solver::store(std::span<const Literal> literals, StepId id, uint32_t glue) {
  if (arena_.size() + kHeaderWords + literals.size() >= kMaxArenaWords) throw std::bad_alloc();
  const auto clause = static_cast<ClauseRef>(arena_.size());
  arena_.insert(arena_.end(), {static_cast<uint32_t>(literals.size()), id, glue << kGlueShift | 1});
  arena_.insert(arena_.end(), literals.begin(), literals.end());
  watch(clause);
  if (glue > kLastingGlue) learned_.push_back(clause);
  return clause;
}

void Solver::watch(ClauseRef clause) {
  const std::span<Literal> literals = literals_of(clause);
  if (literals.size() == 1) {
    const Variable variable = node_of(literals[0]);
    units_[variable] = clause;
    if (!variables_[variable].has_unit && is_active(variable))
      active_with_unit_.push_back(variable);
    variables_[variable].has_unit = true;
    return;
  }
  for (const int side : {0, 1}) {
    std::vector<Watch>& watches = watches_[literals[side]];
    if (watches.capacity() == 0) watches.reserve(kFirstWatches);
    watches.push_back({literals[1 - side], literals.size() == 2, clause});
  }
}

void Solver::activate(Variable variable) {
  values_[literal_of(variable)] = values_[literal_of(variable, true)] = kUnassigned;
  active_.push_back(variable);
  for (const auto& [literal, watch] : parked_[variable]) watches_[literal].push_back(watch);
  effort_.ticks += parked_[variable].size() / 2;
  parked_[variable].clear();
  if (variables_[variable].has_unit) active_with_unit_.push_back(variable);
}

void Solver::deactivate_all() {
  for (const Variable variable : active_) {
    values_[literal_of(variable)] = values_[literal_of(variable, true)] = kInactive;
    variables_[variable].is_open = false;
  }
  effort_.ticks += active_.size();
  active_.clear();
  active_with_unit_.clear();
}

Answer Solver::solve(std::span<const Literal> assumptions, uint64_t tick_limit) {
  justifying_limit_ = effort_.conflicts + kJustifyingConflicts;
  const Answer answer = search_and_reduce(assumptions, tick_limit);
  reset_decisions();
  return answer;
}

Answer Solver::search_and_reduce(std::span<const Literal> assumptions, uint64_t tick_limit) {
  Answer answer;
  splitting_literal_.reset();
  do {
    if (is_reduction_due()) reduce_learned();
    for (const Variable variable : active_with_unit_) {
      assign(literals_of(units_[variable])[0], units_[variable]);
    }
    answer = search(assumptions, tick_limit);
    if (answer == Answer::kSatisfiable) model_ = trail_;
    if (answer == Answer::kUnknown && !is_justifying_) choose_splitting_literal(assumptions);
    if (is_justifying_) candidates_.clear();
    justified_.clear();
    level_starts_.clear();
    unassign_from(0);
  } while (answer == Answer::kUnknown && effort_.ticks < tick_limit);
  return answer;
}

void Solver::reset_decisions() {
  candidates_.clear();
  is_justifying_ = true;
  owes_conflict_ = false;
  restarts_ = {};
}

// Also stops, without an answer, when it is time to drop learned clauses.
Answer Solver::search(std::span<const Literal> assumptions, uint64_t tick_limit) {
  uint64_t next_poll = effort_.ticks + kTicksBetweenPolls;
  while (true) {
    if (effort_.ticks >= next_poll) {
      poll_();
      next_poll = effort_.ticks + kTicksBetweenPolls;
    }
    if (const ClauseRef conflict = propagate(); conflict != kNoClause) {
      if (level() == 0) throw std::logic_error("the clauses of a circuit contradict each other");
      restarts_.record(learn_from(conflict));
      owes_conflict_ = false;
    } else if (level() < assumptions.size()) {
      const Literal assumption = assumptions[level()];
      if (values_[assumption] == kIsFalse) {
        explain_failure(assumptions);
        return Answer::kUnsatisfiable;
      }
      level_starts_.push_back(trail_.size());
      if (values_[assumption] == kUnassigned) assign(assumption, kNoClause);
    } else if ((effort_.ticks >= tick_limit && !owes_conflict_) || is_reduction_due()) {
      return Answer::kUnknown;
    } else if (is_justifying_ && effort_.conflicts > justifying_limit_) {
      stop_justifying();
    } else if (restarts_.take_restart()) {
      backtrack(static_cast<uint32_t>(assumptions.size()));
    } else if (!decide()) {
      return Answer::kSatisfiable;
    }
  }
}

// On large circuits this waits for memory, so watches and clauses are fetched ahead.
Solver::ClauseRef Solver::propagate() {
  const Value* const values = values_.data();
  uint32_t* const arena = arena_.data();
  ClauseRef conflict = kNoClause;
  uint64_t ticks = 0;
  while (conflict == kNoClause && num_propagated_ < trail_.size()) {
    const Literal falsified = trail_[num_propagated_++] ^ 1;
    if (num_propagated_ < trail_.size()) {
      __builtin_prefetch(watches_[trail_[num_propagated_] ^ 1].data());
    }
    std::vector<Watch>& watches = watches_[falsified];
    Watch* kept = watches.data();
    const Watch* next = kept;
    const Watch* const end = next + watches.size();
    ticks += 2 + watches.size() / 4;
    for (const Watch& watch : watches) __builtin_prefetch(arena + watch.clause() + kHeaderWords);
    while (next != end) {
      const Watch current = *kept++ = *next++;
      const Value blocker_value = values[current.blocker];
      if (blocker_value == kIsTrue) continue;
      if (blocker_value == kInactive) {
        parked_[node_of(current.blocker)].push_back({falsified, *--kept});
        continue;
      }
      if (current.is_binary()) {
        if (blocker_value == kIsFalse) {
          conflict = current.clause();
          break;
        }
        assign(current.blocker, current.clause());
        __builtin_prefetch(&watches_[current.blocker ^ 1]);
        continue;
      }
      ++ticks;
      Literal* const literals = arena + current.clause() + kHeaderWords;
      const Literal other = literals[0] ^ literals[1] ^ falsified;
      const Value other_value = values[other];
      if (other_value > 0) {
        kept[-1].blocker = other;
        continue;
      }
      Literal* const literals_end = literals + arena[current.clause() + kSize];
      Literal* candidate = literals + 2;
      while (candidate != literals_end && values[*candidate] == kIsFalse) ++candidate;
      if (candidate == literals_end) {
        if (other_value == kIsFalse) {
          conflict = current.clause();
          break;
        }
        assign(other, current.clause());
        __builtin_prefetch(&watches_[other ^ 1]);
      } else if (values[*candidate] == kIsTrue) {
        kept[-1].blocker = *candidate;
      } else {
        literals[0] = other;
        literals[1] = *candidate;
        *candidate = falsified;
        watches_[literals[1]].push_back({other, false, current.clause()});
        --kept;
      }
    }
    while (next != end) *kept++ = *next++;
    watches.resize(kept - watches.data());
  }
  effort_.ticks += ticks;
  return conflict;
}

void Solver::backtrack(uint32_t target_level) {
  if (target_level >= level()) return;
  unassign_from(level_starts_[target_level]);
  level_starts_.resize(target_level);
  for (; !justified_.empty() && justified_.back().level > target_level; justified_.pop_back()) {
    const Variable variable = justified_.back().variable;
    if (values_[literal_of(variable)] != kUnassigned) enqueue(variable);
  }
}

void Solver::unassign_from(size_t place) {
  for (size_t index = place; index < trail_.size(); ++index) {
    const Literal literal = trail_[index];
    values_[literal] = values_[literal ^ 1] = kUnassigned;
    variables_[node_of(literal)].saved_negated = is_negated(literal);
    if (!is_justifying_) candidates_.raise(node_of(literal), variables_[node_of(literal)].activity);
  }
  trail_.resize(place);
  num_propagated_ = place;
  num_enqueued_ = std::min(num_enqueued_, place);
}

// Drops the worse half of the learned clauses. Nothing is assigned.
void Solver::reduce_learned() {
  const auto badness = [&](ClauseRef clause) {
    const uint32_t quality = arena_[clause + kQuality];
    return std::tuple(!(quality & kUsedMask), glue_of(clause), arena_[clause + kSize], ~clause);
  };
  const auto middle = learned_.begin() + learned_.size() / 2;
  std::ranges::nth_element(learned_, middle, {}, badness);
  std::for_each(middle, learned_.end(), [&](ClauseRef ref) { arena_[ref + kQuality] = kDropped; });
  for (const ClauseRef clause : learned_) {
    uint32_t& quality = arena_[clause + kQuality];
    if (quality != kDropped && quality & kUsedMask) --quality;
  }
  pack();
  learned_limit_ += kLearnedLimitStep;
}

// Closes the gaps of dropped clauses, and makes all watches anew.
void Solver::pack() {
  learned_.clear();
  for (std::vector<Watch>& watches : watches_) watches.clear();
  for (auto& parked : parked_) parked.clear();
  ClauseRef packed = 1;
  const size_t traded_end = traded_end_;
  for (size_t clause = 1, words; clause < arena_.size(); clause += words) {
    words = kHeaderWords + arena_[clause + kSize];
    if (arena_[clause + kQuality] == kDropped) {
      if (clause < traded_end) traded_end_ -= words;
      continue;
    }
    if (packed != clause) std::copy_n(&arena_[clause], words, &arena_[packed]);
    if (glue_of(packed) > kLastingGlue) learned_.push_back(packed);
    watch(packed);
    packed += words;
  }
  arena_.resize(packed);
  effort_.ticks += packed / 4;
}

}  // namespace tcsexam::sat
