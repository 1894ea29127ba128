// A step is "ID LITERALS 0 HINTS 0" or a deletion, "ID d IDS 0".
//
// To check a step, all its literals are assumed false. Each hint names a stored clause in which at
// most one literal is not false, and that literal is then made true. Once a hint has none, the
// assumptions contradict the stored clauses, so the new clause follows from them. By induction
// every stored clause follows from the formula, and the empty clause shows that it has no model.
// Deleting a clause cannot make a later step unsound.
#include "proof/lrat.h"

#include <cstdlib>
#include <utility>
#include <vector>

namespace tcsexam {
namespace {

constexpr size_t kLiteralsPerPoll = size_t{1} << 20;

class RefutationChecker {
 public:
  RefutationChecker(MiterFormula formula, ProofReader& proof, proof::PartsChecker* parts,
                    const Control& control)
      : num_variables_(formula.num_variables),
        clauses_(std::move(formula.clauses)),
        proof_(proof),
        parts_(parts),
        control_(control),
        falsified_(2 * static_cast<size_t>(num_variables_) + 2) {}

  uint64_t check() {
    uint64_t num_derived = 0;
    // Circuits without outputs have the empty clause in the formula itself.
    if (clauses_.find(clauses_.last_id())->empty()) return num_derived;
    while (proof_.next_step()) {
      const int64_t id = proof_.integer("a clause id");
      if (proof_.accept('d')) {
        delete_clauses();
        continue;
      }
      if (id <= clauses_.last_id()) {
        proof_.fail("found the clause id ", id, ", wanted one above ", clauses_.last_id());
      }
      ++num_derived;
      if (parts_ && check_part(id)) continue;
      derive(id);
      if (clause_.empty()) return num_derived;
    }
    proof_.fail("the proof ends without deriving the empty clause");
  }

 private:
  uint8_t& is_false(int32_t literal) {
    return falsified_[2 * size_t(std::abs(literal)) + (literal < 0)];
  }

  void falsify(int32_t literal) {
    is_false(literal) = true;
    trail_.push_back(literal);
  }

  void delete_clauses() {
    while (const int64_t id = proof_.integer("a clause id or 0")) {
      if (id < 0) proof_.fail("found ", id, ", wanted the id of a clause to delete");
      clauses_.remove(id);
    }
  }

  // False if the step is one of LRAT.
  bool check_part(int64_t id) {
    for (const char rule : proof::PartsChecker::kRules) {
      if (!proof_.accept(rule)) continue;
      try {
        const std::vector<int32_t> clause = parts_->check(rule, proof_, clauses_);
        if (!clause.empty()) clauses_.add(id, clause);
      } catch (const proof::WrongStep& step) {
        proof_.fail("step ", id, " does not follow: ", step.why);
      }
      num_variables_ = parts_->num_variables();
      falsified_.resize(2 * static_cast<size_t>(num_variables_) + 2);
      return true;
    }
    return false;
  }

  void derive(int64_t id) {
    bool contradicted = assume_clause_false();
    while (const int64_t hint = proof_.integer("a hint or 0")) {
      if (hint < 0) {
        proof_.fail("found the RAT hint ", hint, "; only unit-propagation steps are supported");
      }
      if (!contradicted) contradicted = propagate(hint);
    }
    if (!contradicted) proof_.fail("clause ", id, " does not follow: its hints reach no conflict");
    for (const int32_t literal : trail_) is_false(literal) = false;
    trail_.clear();
    clauses_.add(id, clause_);
  }

  // Returns whether that is a contradiction already: the clause has a literal and its negation.
  bool assume_clause_false() {
    clause_.clear();
    bool contradicted = false;
    while (const int64_t number = proof_.integer("a literal or 0")) {
      if (std::abs(number) > num_variables_) {
        proof_.fail("found the literal ", number, ", but the miter of these circuits has only ",
                    num_variables_, " variables");
      }
      const auto literal = static_cast<int32_t>(number);
      if (is_false(literal)) continue;
      if (is_false(-literal)) contradicted = true;
      falsify(literal);
      clause_.push_back(literal);
    }
    return contradicted;
  }

  // Returns whether every literal of the hinted clause is false.
  bool propagate(int64_t hint) {
    const std::optional<ClauseStore::Clause> clause = clauses_.find(hint);
    if (!clause) proof_.fail("the hint ", hint, " names a clause that is absent or was deleted");
    count_work(clause->size());
    int32_t unit = 0;
    for (const int32_t literal : *clause) {
      if (is_false(literal) || literal == unit) continue;
      if (unit != 0) {
        proof_.fail("the hint ", hint, " is no unit clause here: neither ", unit, " nor ", literal,
                    " is false");
      }
      unit = literal;
    }
    if (unit == 0) return true;
    if (!is_false(-unit)) falsify(-unit);
    return false;
  }

  void count_work(size_t num_literals) {
    literals_since_poll_ += num_literals;
    if (literals_since_poll_ < kLiteralsPerPoll) return;
    literals_since_poll_ = 0;
    control_.poll();
  }

  int32_t num_variables_;
  ClauseStore clauses_;
  ProofReader& proof_;
  proof::PartsChecker* parts_;
  const Control& control_;
  std::vector<uint8_t> falsified_;  // By literal.
  std::vector<int32_t> trail_;      // The literals marked in falsified_.
  std::vector<int32_t> clause_;
  size_t literals_since_poll_ = 0;
};

}  // namespace

uint64_t check_refutation(MiterFormula formula, ProofReader& proof, proof::PartsChecker* parts,
                          const Control& control) {
  return RefutationChecker(std::move(formula), proof, parts, control).check();
}

}  // namespace tcsexam
