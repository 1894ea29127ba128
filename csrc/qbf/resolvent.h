// The rules of long-distance Q-resolution, on one clause or cube at a time.
//
// The two proof systems mirror each other. In a clause the primary literals are the existential
// ones, and in a cube the universal ones; the others are secondary.
// - Reduction drops the secondary literals that are inside every primary one.
// - Resolution joins two constraints that clash on exactly one primary variable, the pivot. They
//   may also clash on secondary variables, which then keep both signs, but only inside the pivot.
#pragma once

#include <span>
#include <vector>

#include "qbf/formula.h"
#include "qbf/literal_set.h"

namespace tcsexam::qbf {

// A running resolvent, which is always fully reduced.
class Resolvent {
 public:
  Resolvent(const Formula& formula, bool of_cubes);

  // Makes room for literals of gates.
  void set_bound(size_t bound) { members_.set_bound(bound); }

  bool is_primary(Literal literal) const { return formula_.level(literal) % 2 == of_cubes_; }

  // Moves what reduction would drop to the back, and returns how many literals stay.
  size_t reduce(std::span<Literal> literals) const;

  // Both take reduced constraints. resolve() throws Rejection, without a place.
  void start(std::span<const Literal> literals);
  void resolve(std::span<const Literal> literals);

  size_t size() const { return size_; }
  bool contains(Literal literal) const { return members_.contains(literal); }
  std::vector<Literal> literals() const;
  // How many literals were looked at so far.
  uint64_t work() const { return work_; }

 private:
  // One more than the level of the innermost primary literal, or 0 if there is none.
  Level reach_of(std::span<const Literal> literals) const;
  Literal find_pivot(std::span<const Literal> literals) const;
  void add(Literal literal);
  void reduce_in_place();

  const Formula& formula_;
  const bool of_cubes_;
  LiteralSet members_;
  std::vector<Literal> listed_;  // The members, and pivots that are no longer.
  std::vector<Literal> spare_;
  size_t size_ = 0;
  Level reach_ = 0;
  size_t num_innermost_ = 0;  // Primary members at that reach.
  uint64_t work_ = 0;
};

}  // namespace tcsexam::qbf
