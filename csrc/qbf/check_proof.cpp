#include "qbf/check_proof.h"

#include <bit>

#include "qbf/resolvent.h"

namespace tcsexam::qbf {
namespace {

// Work counts literals looked at. A short line can name long parents, so work can outgrow the file.
constexpr uint64_t kBaseWork = uint64_t{1} << 32;
constexpr uint64_t kWorkPerByte = 256;
constexpr uint64_t kWorkBetweenPolls = 1 << 20;

// Initial cubes wait until there is one for each bit of a word, and share a pass over the matrix.
class CubeBatch {
 public:
  CubeBatch(const Formula& formula, const Trace& trace) : formula_(formula), trace_(trace) {}

  void add(uint32_t step, std::span<const Literal> cube) {
    if (cubes_with_.empty()) cubes_with_.resize(formula_.literal_bound(), 0);
    for (const Literal literal : cube) {
      if (cubes_with_[literal] == 0) touched_.push_back(literal);
      cubes_with_[literal] |= uint64_t{1} << steps_.size();
    }
    steps_.push_back(step);
    if (steps_.size() == kCapacity) check();
  }

  void check() {
    if (steps_.empty()) return;
    const uint64_t all = ~uint64_t{0} >> (kCapacity - steps_.size());
    for (size_t index = 0; index < formula_.num_clauses(); ++index) {
      uint64_t satisfying = 0;
      for (const Literal literal : formula_.clause(index)) satisfying |= cubes_with_[literal];
      if (satisfying != all) {
        trace_.fail(steps_[std::countr_one(satisfying)], "the initial cube does not satisfy the ",
                    "clause ", formula_.numbering().describe(formula_.clause(index)));
      }
    }
    for (const Literal literal : touched_) cubes_with_[literal] = 0;
    touched_.clear();
    steps_.clear();
    work_ += formula_.num_literals();
  }

  uint64_t work() const { return work_; }

 private:
  static constexpr size_t kCapacity = 64;

  const Formula& formula_;
  const Trace& trace_;
  std::vector<uint64_t> cubes_with_;
  std::vector<Literal> touched_;
  std::vector<uint32_t> steps_;
  uint64_t work_ = 0;
};

class ProofChecker {
 public:
  ProofChecker(const Formula& formula, Trace& trace, const Control& control)
      : formula_(formula),
        numbering_(formula.numbering()),
        trace_(trace),
        control_(control),
        allowed_work_(control.scaled(kBaseWork + kWorkPerByte * trace.num_bytes())),
        resolvent_(formula, trace.verdict()),
        cubes_(formula, trace),
        slot_of_(trace.conclusion() + 1, kNoSlot) {
    stated_set_.set_bound(formula.literal_bound());
  }

  void run() {
    for (step_ = 0; step_ <= trace_.conclusion(); ++step_) {
      if (trace_.last_use(step_) == Trace::kUnused) continue;
      read_step();
      if (parents_.empty()) {
        check_axiom();
      } else {
        resolve_parents();
        compare_with_resolvent();
      }
      keep_step();
      charge(stated_.size());
    }
    cubes_.check();
  }

 private:
  static constexpr uint32_t kNoSlot = UINT32_MAX;

  struct Constraint {
    std::vector<Literal> literals;  // Those that reduction would drop come last.
    size_t num_reduced = 0;

    std::span<const Literal> reduced() const { return {literals.data(), num_reduced}; }
  };

  bool is_gate(Literal literal) const { return literal >= formula_.literal_bound(); }

  void read_step() {
    trace_.read(step_, formula_, stated_, parents_);
    has_gate_ = std::ranges::any_of(stated_, [&](Literal literal) { return is_gate(literal); });
    if (has_gate_) {
      const size_t bound = size_t{numbering_.find(formula_.last_gate())} + 2;
      stated_set_.set_bound(bound);
      resolvent_.set_bound(bound);
    }
    stated_set_.clear();
    size_t num_distinct = 0;
    for (const Literal literal : stated_) {
      stated_[num_distinct] = literal;
      num_distinct += stated_set_.insert(literal);
    }
    stated_.resize(num_distinct);
  }

  void check_axiom() {
    const auto is_stated = [&](Literal literal) { return stated_set_.contains(literal); };
    for (const Literal literal : stated_) {
      if (is_stated(negation(literal))) {
        trace_.fail(step_, "it has no parents, but both signs of the variable ",
                    numbering_.variable_of(literal));
      }
    }
    if (has_gate_) {
      check_cube_with_gates();
    } else if (trace_.verdict()) {
      cubes_.add(step_, stated_);
    } else if (!formula_.has_clause(stated_, is_stated)) {
      trace_.fail(step_, numbering_.describe(stated_),
                  " has no parents and is no clause of the formula");
    }
  }

  bool satisfies(uint32_t index) {
    const std::span<const Literal> clause = formula_.clause(index);
    charge(1 + clause.size());
    return std::ranges::any_of(clause, [&](Literal each) { return stated_set_.contains(each); });
  }

  void check_cube_with_gates() {
    std::vector<uint32_t> asserted;
    for (const Literal literal : stated_) {
      const std::optional<uint32_t> index = formula_.clause_of_gate(literal);
      if (!index) continue;
      if (literal % 2 == 0) {
        asserted.push_back(*index);
      } else if (satisfies(*index)) {
        return;
      }
    }
    std::ranges::sort(asserted);
    for (uint32_t index = 0; index < formula_.num_clauses(); ++index) {
      if (std::ranges::binary_search(asserted, index) || satisfies(index)) continue;
      trace_.fail(step_, "the initial cube has neither a literal nor the gate of the clause ",
                  numbering_.describe(formula_.clause(index)));
    }
  }

  const Constraint& constraint(uint32_t parent) const { return slots_.at(slot_of_[parent]); }

  void resolve_parents() {
    resolvent_.start(constraint(parents_.front()).reduced());
    for (const uint32_t parent : std::span(parents_).subspan(1)) {
      try {
        resolvent_.resolve(constraint(parent).reduced());
      } catch (const Rejection& error) {
        trace_.fail(step_, "cannot resolve with step ", trace_.id(parent), ": ", error.what());
      }
      charge(1);
    }
  }

  void compare_with_resolvent() {
    size_t num_derived = 0;
    for (const Literal literal : stated_) num_derived += resolvent_.contains(literal);
    if (num_derived != resolvent_.size()) {
      std::vector<Literal> missing = resolvent_.literals();
      std::erase_if(missing, [&](Literal literal) { return stated_set_.contains(literal); });
      trace_.fail(step_, "it drops ", numbering_.describe(missing),
                  ", which reduction does not allow");
    }
    if (num_derived != stated_.size()) check_kept_literals();
  }

  // Empties stated_set_ of all that the parents have, and so finds what came from nowhere.
  void check_kept_literals() {
    for (const uint32_t parent : parents_) {
      for (const Literal literal : constraint(parent).literals) stated_set_.erase(literal);
      charge(constraint(parent).literals.size());
    }
    for (const Literal literal : stated_) {
      if (resolvent_.contains(literal)) continue;
      if (resolvent_.is_primary(literal) || stated_set_.contains(literal)) {
        trace_.fail(step_, "the literal ", numbering_.number_of(literal),
                    " is not in the resolvent");
      }
    }
  }

  void keep_step() {
    for (const uint32_t parent : parents_) {
      if (trace_.last_use(parent) != step_ || slot_of_[parent] == kNoSlot) continue;
      free_slots_.push_back(std::exchange(slot_of_[parent], kNoSlot));
    }
    if (free_slots_.empty()) {
      free_slots_.push_back(slots_.size());
      slots_.emplace_back();
    }
    slot_of_[step_] = free_slots_.back();
    free_slots_.pop_back();
    Constraint& kept = slots_[slot_of_[step_]];
    kept.num_reduced = resolvent_.reduce(stated_);
    kept.literals = stated_;
  }

  void charge(size_t work) {
    own_work_ += work;
    const uint64_t total = own_work_ + resolvent_.work() + cubes_.work();
    if (total < next_poll_) return;
    next_poll_ = std::min(total + kWorkBetweenPolls, allowed_work_ + 1);
    control_.poll();
    if (total > allowed_work_) {
      throw Undecided(concat("the budget of ", allowed_work_, " literals ran out at step ",
                             trace_.id(step_), " of the proof"));
    }
  }

  const Formula& formula_;
  const Numbering& numbering_;
  Trace& trace_;
  const Control& control_;
  const uint64_t allowed_work_;
  uint64_t own_work_ = 0;
  uint64_t next_poll_ = 0;

  uint32_t step_ = 0;
  std::vector<Literal> stated_;
  bool has_gate_ = false;
  LiteralSet stated_set_;
  std::vector<uint32_t> parents_;
  Resolvent resolvent_;
  CubeBatch cubes_;

  BigVector<uint32_t> slot_of_;
  std::vector<Constraint> slots_;
  std::vector<uint32_t> free_slots_;
};

}  // namespace

void check_proof(const Formula& formula, Trace& trace, const Control& control) {
  ProofChecker(formula, trace, control).run();
}

}  // namespace tcsexam::qbf
