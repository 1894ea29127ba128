#include "sat/deriver.h"

#include <algorithm>
#include <bit>
#include <stdexcept>

namespace tcsexam::sat {
namespace {

constexpr uint64_t without_lowest(uint64_t bits) {
  return bits & (bits - 1);
}

}  // namespace

inline Deriver::Literals Deriver::local(Literal literal) {
  const uint32_t name = node_of(literal);
  if (name >= places_.size()) places_.resize(2 * size_t{name} + 1);
  uint32_t place = places_[name];
  if (place >= num_variables_ || names_[place] != name) {
    if (num_variables_ == kMaxVariables) throw std::logic_error("a proof step is too wide");
    place = num_variables_++;
    places_[name] = static_cast<uint8_t>(place);
    names_[place] = name;
  }
  return {Variables{!is_negated(literal)} << place, Variables{is_negated(literal)} << place};
}

void Deriver::assume(StepId id, std::initializer_list<Literal> clause) {
  if (id == kNoStep) return;
  Premise premise{{}, 0, id};
  for (const Literal literal : clause) {
    const Literals next = local(literal);
    premise.repeated |= premise.literals.variables() & next.variables();
    premise.literals = premise.literals | next;
  }
  premises_.push_back(premise);
}

void Deriver::assume_gate(const std::array<StepId, 3>& ids, Literal gate, Literal left,
                          Literal right) {
  const Literals l = local(left);
  const Literals r = local(right);
  const Literals g = local(gate);
  premises_.push_back({~g | l, 0, ids[0]});
  premises_.push_back({~g | r, 0, ids[1]});
  premises_.push_back({g | ~l | ~r, l.variables() & r.variables(), ids[2]});
}

StepId Deriver::derive(std::span<const Literal> clause) {
  Literals goal;
  for (const Literal literal : clause) goal = goal | local(literal);
  true_ = ~goal;
  num_implications_ = 0;
  levels_.clear();
  while (true) {
    const Premise* conflict = propagate();
    if (!conflict) {
      decide();
      continue;
    }
    const Variables causes = cite(*conflict);
    if (levels_.empty()) return log_step(goal);
    learn(causes);
  }
}

// Premises come in the order of their gates, so passes go down and up in turn.
const Deriver::Premise* Deriver::propagate() {
  const auto size = static_cast<uint32_t>(premises_.size());
  const Premise* const premises = premises_.data();
  Literals holding = true_;
  uint32_t count = num_implications_;
  const Premise* conflict = nullptr;
  for (uint32_t step = -1, before = -1; !conflict && count != before; step = -step) {
    before = count;
    for (uint32_t index = step == 1 ? 0 : size - 1; index < size; index += step) {
      const Premise& premise = premises[index];
      const Variables open = premise.literals.variables() & ~holding.variables();
      if (premise.literals.shared_with(holding) | without_lowest(open)) [[likely]]
        continue;
      if (open == 0) {
        conflict = &premise;
        break;
      }
      if (open & premise.repeated) continue;
      holding = holding | premise.literals.on(open);
      implications_[count++] = {open, index};
    }
  }
  true_ = holding;
  num_implications_ = count;
  return conflict;
}

// In the latest premise that has lost a literal and is not yet satisfied: a lemma, or else the
// highest gate that its fan-ins do not justify.
void Deriver::decide() {
  const Variables assigned = true_.variables();
  const Premise* chosen = nullptr;
  for (auto premise = premises_.rbegin(); premise != premises_.rend(); ++premise) {
    if (premise->literals.shared_with(true_)) continue;
    chosen = &*premise;
    if (premise->literals.variables() & assigned) break;
  }
  if (!chosen) throw std::logic_error("a proof step does not follow from its premises");
  levels_.push_back({assigned, num_implications_});
  const Variables open = chosen->literals.variables() & ~assigned;
  true_ = true_ | chosen->literals.on(open ^ without_lowest(open));
}

// Collects the hints that lead to the conflict from the first implication point, or without a
// decision from the assumptions. Returns the variables that they start from.
Deriver::Variables Deriver::cite(const Premise& conflict) {
  Variables causes = conflict.literals.variables();
  hints_.assign(1, conflict.id);
  const Level level = levels_.empty() ? Level{} : levels_.back();
  for (uint32_t place = num_implications_; place-- > level.num_implications;) {
    const auto [variable, premise] = implications_[place];
    if (!(causes & variable)) continue;
    if (!levels_.empty() && (causes & ~level.assigned) == variable) break;
    causes = (causes | premises_[premise].literals.variables()) ^ variable;
    hints_.push_back(premises_[premise].id);
  }
  std::ranges::reverse(hints_);
  return causes;
}

// Logs that these values cannot hold together, and goes back to where that is a unit.
void Deriver::learn(Variables variables) {
  const Literals lemma = ~true_.on(variables);
  premises_.push_back({lemma, 0, log_step(lemma)});
  const Variables earlier = variables & levels_.back().assigned;
  for (; !levels_.empty() && !(earlier & ~levels_.back().assigned); levels_.pop_back()) {
    true_ = true_.on(levels_.back().assigned);
    num_implications_ = levels_.back().num_implications;
  }
}

StepId Deriver::log_step(Literals clause) {
  std::array<Literal, kMaxVariables> literals;
  size_t size = 0;
  for (Variables rest = clause.variables(); rest != 0; rest = without_lowest(rest)) {
    const int place = std::countr_zero(rest);
    literals[size++] = literal_of(names_[place], clause.negative >> place & 1);
  }
  return log_.add({literals.data(), size}, hints_);
}

}  // namespace tcsexam::sat
