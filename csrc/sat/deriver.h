// Proves a clause from premises over a few variables, and logs the steps.
//
// Callers say what follows from what; the order of the hints, and the degenerate cases of constant,
// equal and opposite fan-ins, are worked out here. It is a conflict-driven solver that is small
// enough to need no setting up: a set of variables is one word, and a clause is two.
#pragma once

#include <array>
#include <initializer_list>
#include <span>
#include <vector>

#include "sat/proof.h"

namespace tcsexam::sat {

class Deriver {
 public:
  // In all that is assumed and derived from one clear() to the next.
  static constexpr uint32_t kMaxVariables = 64;

  explicit Deriver(ProofLog& log) : log_(log) {}

  void clear() {
    premises_.clear();
    num_variables_ = 0;
  }

  // `clause` is exactly what `id` names. kNoStep is ignored.
  void assume(StepId id, std::initializer_list<Literal> clause);
  // The clauses (-g l), (-g r) and (g -l -r), in this order.
  void assume_gate(const std::array<StepId, 3>& ids, Literal gate, Literal left, Literal right);

  // Throws std::logic_error unless the clause, which is no tautology, follows from the premises.
  StepId derive(std::span<const Literal> clause);
  StepId derive(std::initializer_list<Literal> clause) { return derive(std::span(clause)); }

 private:
  using Variables = uint64_t;

  struct Literals {
    Variables positive = 0;
    Variables negative = 0;

    Variables variables() const { return positive | negative; }
    Literals operator~() const { return {negative, positive}; }
    Literals operator|(Literals other) const {
      return {positive | other.positive, negative | other.negative};
    }
    Literals on(Variables some) const { return {positive & some, negative & some}; }
    Variables shared_with(Literals other) const {
      return (positive & other.positive) | (negative & other.negative);
    }
  };
  struct Premise {
    Literals literals;
    Variables repeated;  // The strictest checkers count these twice, so they make no unit.
    StepId id;
  };
  struct Implication {
    Variables variable;
    uint32_t premise;
  };
  // The state before a decision.
  struct Level {
    Variables assigned;
    uint32_t num_implications;
  };

  Literals local(Literal literal);
  const Premise* propagate();
  void decide();
  Variables cite(const Premise& conflict);
  void learn(Variables variables);
  StepId log_step(Literals clause);

  ProofLog& log_;
  std::vector<uint8_t> places_;  // By variable of the proof: where it is in `names_`, if it is.
  std::array<uint32_t, kMaxVariables> names_{};
  uint32_t num_variables_ = 0;
  std::vector<Premise> premises_;  // Lemmas join them.

  Literals true_;
  std::array<Implication, kMaxVariables> implications_{};
  uint32_t num_implications_ = 0;
  std::vector<Level> levels_;
  std::vector<StepId> hints_;
};

}  // namespace tcsexam::sat
