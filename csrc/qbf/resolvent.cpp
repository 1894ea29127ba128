#include "qbf/resolvent.h"

namespace tcsexam::qbf {

Resolvent::Resolvent(const Formula& formula, bool of_cubes)
    : formula_(formula), of_cubes_(of_cubes) {
  members_.set_bound(formula.literal_bound());
}

Level Resolvent::reach_of(std::span<const Literal> literals) const {
  Level reach = 0;
  for (const Literal literal : literals) {
    reach = std::max(reach, is_primary(literal) * (formula_.level(literal) + 1));
  }
  return reach;
}

size_t Resolvent::reduce(std::span<Literal> literals) const {
  const Level reach = reach_of(literals);
  const auto stays = [&](Literal literal) { return formula_.level(literal) < reach; };
  return std::partition(literals.begin(), literals.end(), stays) - literals.begin();
}

inline void Resolvent::add(Literal literal) {
  if (!members_.insert(literal)) return;
  listed_.push_back(literal);
  ++size_;
  const Level reach = is_primary(literal) * (formula_.level(literal) + 1);
  num_innermost_ = reach > reach_ ? 1 : num_innermost_ + (reach == reach_);
  reach_ = std::max(reach_, reach);
}

void Resolvent::start(std::span<const Literal> literals) {
  members_.clear();
  listed_.clear();
  size_ = num_innermost_ = reach_ = 0;
  for (const Literal literal : literals) add(literal);
  work_ += literals.size();
}

// The pivot as the new constraint has it.
Literal Resolvent::find_pivot(std::span<const Literal> literals) const {
  const auto name = [&](Literal literal) { return formula_.numbering().variable_of(literal); };
  Literal pivot = 0;
  Literal outermost_merged = 0;
  for (const Literal literal : literals) {
    if (!contains(negation(literal))) continue;
    if (is_primary(literal)) {
      if (pivot != 0) reject("two pivots, ", name(pivot), " and ", name(literal));
      pivot = literal;
    } else if (outermost_merged == 0 ||
               formula_.level(literal) < formula_.level(outermost_merged)) {
      outermost_merged = literal;
    }
  }
  if (pivot == 0) {
    reject("no ", of_cubes_ ? "universal" : "existential", " variable has opposite signs");
  }
  if (outermost_merged != 0 && formula_.level(outermost_merged) < formula_.level(pivot)) {
    reject("the variable ", name(outermost_merged),
           " has opposite signs, but is quantified before ", "the pivot ", name(pivot));
  }
  return pivot;
}

void Resolvent::resolve(std::span<const Literal> literals) {
  const Literal pivot = find_pivot(literals);
  members_.erase(negation(pivot));
  --size_;
  num_innermost_ -= formula_.level(pivot) + 1 == reach_;
  for (const Literal literal : literals) {
    if (literal != pivot) add(literal);
  }
  work_ += literals.size();
  if (num_innermost_ == 0) reduce_in_place();
}

// Both parents were reduced, so there is something to drop only when the pivot was the last primary
// literal of the innermost level.
void Resolvent::reduce_in_place() {
  work_ += listed_.size();
  spare_.swap(listed_);
  std::erase_if(spare_, [&](Literal literal) { return !contains(literal); });
  start(std::span(spare_).first(reduce(spare_)));
}

std::vector<Literal> Resolvent::literals() const {
  std::vector<Literal> members = listed_;
  std::erase_if(members, [&](Literal literal) { return !contains(literal); });
  return members;
}

}  // namespace tcsexam::qbf
