// Proves a clause from a handful of short premises, and logs the steps.
//
// Callers say what follows from what; the order of the hints, and the degenerate cases of constant,
// equal and opposite fan-ins, are worked out here, by unit propagation and case splits.
#pragma once

#include <array>
#include <initializer_list>
#include <span>
#include <vector>

#include "sat/proof.h"

namespace tcsexam::sat {

class Deriver {
 public:
  explicit Deriver(ProofLog& log) : log_(log) {}

  void clear() { premises_.clear(); }

  // `clause` has at most three literals and is exactly what `id` names. kNoStep is ignored.
  void assume(StepId id, std::initializer_list<Literal> clause);

  // Throws std::logic_error unless the clause, which is no tautology, follows from the premises.
  StepId derive(std::span<const Literal> clause);
  StepId derive(std::initializer_list<Literal> clause) { return derive(std::span(clause)); }

 private:
  struct Premise {
    StepId id;
    uint32_t size;
    std::array<Literal, 3> literals;
  };
  struct Assignment {
    Literal literal;
    const Premise* reason;  // Null if assumed.
  };
  enum State : uint8_t { kNotTrue, kIsTrue, kNeeded };

  StepId refute_assumptions();
  const Premise* propagate();
  Literal choose_split() const;
  StepId log_conflict(const Premise& conflict, size_t num_assumed);
  StepId log_assumptions(size_t num_assumed);
  void assign(Literal literal, const Premise* reason);
  void backtrack(size_t size);
  void make_room(std::span<const Literal> literals);
  bool holds(Literal literal) const { return states_[literal] != kNotTrue; }

  ProofLog& log_;
  std::vector<Premise> premises_;
  std::vector<Assignment> trail_;
  std::vector<State> states_;  // By literal. Only those on the trail are true.
  std::vector<Literal> clause_;
  std::vector<StepId> hints_;
};

}  // namespace tcsexam::sat
