// The steps that a proof in parts has beyond LRAT. docs/circuits.md lists them.
//
// Each defines a variable, shows literals to be equal, or turns what is known into a clause. So all
// that is known holds in every model of the miter, once that is extended by the definitions.
#pragma once

#include <string_view>
#include <vector>

#include "proof/clause_store.h"
#include "proof/definitions.h"
#include "proof/proof_reader.h"

namespace tcsexam::proof {

class PartsChecker {
 public:
  static constexpr std::string_view kRules = "amxsebpwjig";

  PartsChecker(const Aig& a, const Aig& b, const Control& control)
      : definitions_(a, b), control_(control) {}

  int32_t num_variables() const { return definitions_.num_variables(); }
  // Reads the rest of a step. Returns the clause that it derives, or nothing. Throws WrongStep.
  std::vector<int32_t> check(char rule, ProofReader& reader, const ClauseStore& clauses);

 private:
  using Literals = std::vector<int32_t>;

  void define(char rule, const Literals& literals);
  bool is_congruent(int32_t x, int32_t y, bool opens_y);
  void check_parity(const Literals& pair, const Literals& sums);
  void check_gate_clause(const Literals& clause) const;
  void join(const Literals& pairs);

  Definitions definitions_;
  const Control& control_;
};

}  // namespace tcsexam::proof
