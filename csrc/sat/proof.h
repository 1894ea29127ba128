// A clausal proof held in memory, as a graph of unit-propagation steps.
//
// Each thread of work appends to a log of its own, and a step may cite steps of any log, so nothing
// is locked or renumbered while proving. Writing keeps only the steps that the last one depends on.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/big_vector.h"
#include "circuit/aig.h"

namespace tcsexam::sat {

// Names a clause: those of the formula are 1, 2, 3 and so on, and the high bits select a log.
using StepId = uint32_t;
constexpr StepId kNoStep = 0;

// The DIMACS number of a literal: variable 0 is written 1.
constexpr int64_t dimacs_of(Literal literal) {
  const int64_t variable = int64_t{node_of(literal)} + 1;
  return is_negated(literal) ? -variable : variable;
}

class alignas(64) ProofLog {
 public:
  static constexpr int kIndexBits = 28;

  explicit ProofLog(uint32_t number) : first_id_((number + 1) << kIndexBits) {}

  // Once all of `clause` is false, each hint in turn must be a unit, and the last a conflict.
  StepId add(std::span<const Literal> clause, std::span<const StepId> hints);

  // A step beyond LRAT: a letter, and lists of numbers that each end in a zero. If `hints` are
  // given, they are one more list. It is written after the step `after`.
  StepId add_part(char rule, std::span<const int32_t> numbers, StepId after,
                  std::optional<std::span<const StepId>> hints = {});

  std::span<const Literal> clause(uint32_t index) const;
  std::span<const StepId> hints(uint32_t index) const;
  size_t num_steps() const { return starts_.size() - 1; }
  size_t memory_bytes() const;

 private:
  StepId first_id_;
  BigVector<size_t> starts_{0};
  BigVector<uint32_t> words_;  // For each step: the clause's size, its literals, the hints.
};

class Proof {
 public:
  static constexpr uint32_t kMaxLogs = 15;
  static constexpr uint32_t kMaxFormulaClauses = (1u << ProofLog::kIndexBits) - 1;

  Proof(uint32_t num_formula_clauses, uint32_t num_logs);

  ProofLog& log(uint32_t number) { return logs_[number]; }
  size_t memory_bytes() const;

  struct Written {
    size_t num_steps = 0;
    bool has_parts = false;  // If not, it is plain LRAT.
  };

  // Hands `sink` the text that leads up to `last`, a step of log 0.
  Written write(StepId last, const std::function<void(std::string_view)>& sink) const;

 private:
  using Numbers = std::vector<BigVector<uint32_t>>;  // By log and step.

  std::span<const StepId> hints_of(StepId id) const;
  Numbers mark_needed(StepId last) const;

  uint32_t num_formula_clauses_;
  std::vector<ProofLog> logs_;
};

}  // namespace tcsexam::sat
