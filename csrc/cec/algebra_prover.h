// Proves arithmetic of unlike structure: it recovers adders, makes them all ripple-carry, and
// compares trees of exclusive-ors and whole words as polynomials.
#pragma once

#include <vector>

#include "cec/algebra/meter.h"
#include "cec/algebra/views.h"
#include "cec/context.h"
#include "cec/prover.h"

namespace tcsexam::cec {

class AlgebraProver : public Prover {
 public:
  AlgebraProver(const Network& network, Context& context)
      : network_(network),
        context_(context),
        options_(context.options.tuning.algebra),
        lineage_(context.lineage()) {}

  // The candidates are the output pairs. It may throw Difference.
  Answer prove(std::span<const Candidate> candidates, uint64_t budget) override;

 private:
  // Lets `method` join nodes of the view, and keeps what it proved also if work runs out.
  template <typename Method>
  void learn(const View& view, Method method);
  // Returns the bits of the widest word that it tried.
  size_t prove_words(const CellGraph& graph, EqualLiterals& classes, Meter& meter) const;
  void try_to_refute(const Pattern& pattern) const;
  Literal class_of(Literal literal);
  bool has_open_outputs();
  std::vector<Equality> equalities();

  const Network& network_;
  Context& context_;
  const AlgebraOptions& options_;
  Lineage& lineage_;
};

}  // namespace tcsexam::cec
