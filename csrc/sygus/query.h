// What an SMT solver must prove of a solution.
//
// The answer's definitions come before the declared variables and before every macro that depends
// on them or on a target, so an answer can read nothing but its parameters. Nothing of its text is
// copied: it is written anew from its terms, and every name that it binds is a private symbol.
#pragma once

#include "base/control.h"
#include "grading/grader.h"
#include "sygus/solution.h"

namespace tcsexam::sygus {

struct Labelled {
  std::string label;
  std::string term;
};

// The claims must all hold, whatever the values of the variables.
struct Goal {
  std::vector<Labelled> variables;
  std::vector<Labelled> claims;
};

// The script is `before`, `definitions` and `after`.
struct Query {
  std::string logic;
  // With quantifiers and non-linear terms, for an instance that oversteps its own logic.
  std::string wider_logic;
  std::string before;
  std::string definitions;
  std::string after;
  // In place of `definitions`, to learn whether the instance is at fault when the script fails.
  std::string stand_ins;
  std::vector<Goal> goals;
};

Query make_query(const Problem& problem, const Solution& solution);

// A grader that may leave the last word to a prover.
class SynthesisInstance : public Instance {
 public:
  // The outcome, or the query whose proof would solve the instance.
  virtual std::variant<Outcome, Query> examine(const Text& answer,
                                               const Control& control) const = 0;
};

}  // namespace tcsexam::sygus
