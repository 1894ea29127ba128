// The formula that a certificate refutes, and the proof as it grows.
//
// The formula is the plain miter, with no simplification. Its variables are the constant false, the
// inputs, the gates of A, the gates of B, and a difference variable d for each output pair. Its
// clauses are (-false); for each gate g = l & r: (-g l), (-g r), (g -l -r); for each pair x, y:
// (-d x y), (-d -x -y); and last the disjunction of all d.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "cec/network.h"
#include "cec/options.h"
#include "sat/deriver.h"
#include "sat/proof.h"

namespace tcsexam::cec {

constexpr sat::StepId kConstantClause = 1;

// Why x equals y: the clauses (-x y) and (x -y). Both are kNoStep if x and y have one name.
struct Link {
  sat::StepId forward = sat::kNoStep;
  sat::StepId backward = sat::kNoStep;
};

// Two named literals, and why they are equal.
struct LinkedPair {
  Literal x;
  Literal y;
  Link link;
};

class Certificate {
 public:
  // Also tells the plain miter the numbers of its clauses.
  Certificate(Network& miter, uint32_t num_logs);

  sat::ProofLog& log(uint32_t number) { return proof_.log(number); }
  size_t memory_bytes() const {
    return proof_.memory_bytes() + merges.capacity() * sizeof(LinkedPair);
  }
  uint32_t num_variables() const {
    return first_difference_ + static_cast<uint32_t>(units_.size());
  }

  Literal difference(uint32_t output) const { return literal_of(first_difference_ + output); }
  // `unit` is the clause (-d) of that output.
  void close_output(uint32_t output, sat::StepId unit) { units_[output] = unit; }

  // `empty` is the empty clause.
  void close_all(sat::StepId empty) { refutation_ = empty; }

  // The clause that one of these outputs differs, where all others are closed.
  sat::StepId some_output_differs(std::span<const OutputPair> open);

  // Once every output is closed.
  sat::Proof::Written write_proof(const TextSink& sink);

  std::vector<LinkedPair> merges;  // That the parts beyond LRAT have not been told of.

 private:
  uint32_t first_difference_;
  uint32_t num_clauses_;
  std::vector<sat::StepId> units_;
  sat::StepId refutation_ = sat::kNoStep;
  sat::Proof proof_;
};

// Writes the formula of a plain miter as DIMACS.
void write_formula(const Network& miter, const TextSink& sink);

// These take and derive clauses over named literals.
void assume_constant(sat::Deriver& deriver);
void assume_gate(sat::Deriver& deriver, const Network& network, uint32_t node);
void assume_link(sat::Deriver& deriver, Link link, Literal x, Literal y);
Link derive_link(sat::Deriver& deriver, Literal x, Literal y);

}  // namespace tcsexam::cec
