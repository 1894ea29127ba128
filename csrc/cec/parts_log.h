// The parts of a certificate that unit propagation cannot give: cells, and equalities among them.
//
// Every node of every graph of cells has a name, which is a variable of the certificate with that
// cell over its leaves' names as its definition. Whatever turns one graph into another logs why the
// old and the new name are equal. All literals here are names. docs/circuits.md has the steps.
#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "cec/algebra/cell_graph.h"
#include "cec/certificate.h"
#include "cec/equal_literals.h"

namespace tcsexam::cec {

// The numbers of one step.
struct StepNumbers : std::vector<int32_t> {
  StepNumbers& add(Literal name) {
    push_back(static_cast<int32_t>(sat::dimacs_of(name)));
    return *this;
  }
  StepNumbers& add_list(std::span<const Literal> names) {
    for (const Literal name : names) add(name);
    push_back(0);
    return *this;
  }
};

class PartsLog {
 public:
  PartsLog(const Network& miter, Certificate& certificate);

  uint32_t num_inputs() const { return num_inputs_; }

  // Equal cells share a name, and a gate of the miter keeps its own.
  Literal name_of(Cell cell);
  // A name that nothing else has, and that thus lies in no cut.
  Literal fresh(const Cell& cell);
  // The clauses of an AND that fresh() has made.
  Definition definition_of(Literal name, Literal left, Literal right);

  // Takes over what has been merged by clauses since the last call.
  void catch_up();

  // Each of these proves pairs equal. First, by definitions whose leaves are known to be equal.
  void by_congruence(Literal x, Literal y);
  void by_enumeration(Literal x, Literal y, std::vector<Literal> cut);
  void by_diagrams(std::span<const Literal> pairs, std::span<const Literal> cut);
  void by_parity(Literal x, Literal y, std::span<const Literal> sums);
  void by_word(std::span<const Literal> pairs, std::span<const Literal> variables,
               std::span<const int32_t> script);

  // For a pair that has been proved equal.
  Link link(Literal x, Literal y);

 private:
  struct CellHash {
    size_t operator()(const Cell& cell) const;
  };

  bool are_equal(Literal x, Literal y) { return classes_.lowest(x) == classes_.lowest(y); }
  void add(char rule, const StepNumbers& numbers, std::span<const Literal> pairs,
           std::optional<std::span<const sat::StepId>> hints = {});

  Certificate& certificate_;
  sat::ProofLog& log_;
  const uint32_t num_inputs_;
  uint32_t num_names_;
  std::unordered_map<Cell, Literal, CellHash> names_;
  EqualLiterals classes_;  // The checker knows at least these.
  sat::StepId last_ = sat::kNoStep;
};

// Logs an enumeration of pairs of the network's literals, over all that its sorted `gates` and the
// pairs read. It needs no PartsLog, so that any worker may do it.
std::vector<Link> enumerated_links(const Network& network, std::span<const uint32_t> gates,
                                   std::span<const Literal> pairs, sat::ProofLog& log);

}  // namespace tcsexam::cec
