#include "cec/outside_prover.h"

#include <algorithm>
#include <unordered_map>

#include "cec/merge.h"

namespace tcsexam::cec {
namespace {

constexpr uint64_t kTicksPerConflict = 3000;

// The network's clauses as a certificate has them, over its own numbers: node n is variable n + 1,
// and the pairs' difference variables follow. Only the last clause may be a unit, since a solver
// that meets one starts to derive clauses, and to number them, before it has read the others.
class Formula {
 public:
  Formula(const Network& network, Certificate* certificate)
      : network_(network), certificate_(certificate) {
    for (uint32_t node = network.first_gate(); node < network.num_nodes(); ++node) {
      const auto [left, right] = network.gates[node];
      const Literal gate = literal_of(node);
      const auto ids = certificate ? network.definitions[node].clauses : Definition().clauses;
      add({gate ^ 1, left}, ids[0]);
      add({gate ^ 1, right}, ids[1]);
      add({gate, left ^ 1, right ^ 1}, ids[2]);
    }
    std::vector<Literal> differences;
    for (const OutputPair& pair : network.outputs) {
      differences.push_back(literal_of(network.num_nodes() + differences.size()));
      add({differences.back() ^ 1, pair.a, pair.b}, pair.clauses[0]);
      add({differences.back() ^ 1, pair.a ^ 1, pair.b ^ 1}, pair.clauses[1]);
    }
    add(differences,
        certificate ? certificate->some_output_differs(network.outputs) : sat::kNoStep);
  }

  const std::vector<int32_t>& clauses() const { return clauses_; }

  // Copies the solver's steps into the certificate, and returns the empty clause.
  sat::StepId take_refutation(std::span<const int32_t> numbers) {
    const auto next = [&] {
      if (numbers.empty()) throw Undecided("python-sat's proof ends too early");
      return std::exchange(numbers, numbers.subspan(1)).front();
    };
    while (true) {
      const int32_t id = next();
      std::vector<Literal> clause;
      std::vector<sat::StepId> hints;
      while (const int32_t number = next())
        clause.push_back(named(literal_of(std::abs(number) - 1, number < 0)));
      while (const int32_t hint = next()) {
        if (!steps_.contains(hint)) throw Undecided("python-sat's proof cites an unknown clause");
        hints.push_back(steps_[hint]);
      }
      steps_[id] = certificate_->log(0).add(clause, hints);
      if (clause.empty()) return steps_[id];
    }
  }

 private:
  Literal named(Literal literal) const {
    if (node_of(literal) < network_.num_nodes()) return network_.named(literal);
    const OutputPair& pair = network_.outputs.at(node_of(literal) - network_.num_nodes());
    return certificate_->difference(pair.index) ^ is_negated(literal);
  }

  // An output may be constant, and the constant's own clause is a unit.
  void add(std::vector<Literal> clause, sat::StepId id) {
    if (std::ranges::count(clause, kTrue) != 0) return;
    const bool had_constant = std::erase(clause, kFalse) != 0;
    for (const Literal literal : clause)
      clauses_.push_back(static_cast<int32_t>(sat::dimacs_of(literal)));
    clauses_.push_back(0);
    if (!certificate_) return;
    if (had_constant) {
      for (Literal& literal : clause) literal = named(literal);
      id = certificate_->log(0).add(clause, std::array{kConstantClause, id});
    }
    steps_.emplace(static_cast<int32_t>(steps_.size()) + 1, id);
  }

  const Network& network_;
  Certificate* certificate_;
  std::vector<int32_t> clauses_;
  std::unordered_map<int32_t, sat::StepId> steps_;  // By the solver's numbers.
};

}  // namespace

Answer OutsideProver::prove(std::span<const Candidate>, uint64_t budget) {
  const OutsideSolver& solver = context_.options.outside_solver;
  const uint64_t conflicts = budget / kTicksPerConflict;
  if (!solver || conflicts == 0) return {.work = budget, .is_final = true};
  const Stopwatch stopwatch(context_, &Statistics::outside_solver_s);
  Answer answer{.work = budget};
  // Such a pair differs on any inputs, and has no clauses.
  const auto is_opposite = [](const OutputPair& pair) { return pair.a == (pair.b ^ 1); };
  if (std::ranges::any_of(network_.outputs, is_opposite)) {
    answer.counterexample.emplace();
    return answer;
  }
  Certificate* const certificate = context_.certificate;
  Formula formula(network_, certificate);
  const OutsideAnswer found = solver(formula.clauses(), conflicts, certificate != nullptr);
  if (found.satisfiable == false) {
    if (certificate) certificate->close_all(formula.take_refutation(found.numbers));
    answer.reduction = keep_outputs(network_, {});
  } else if (found.satisfiable == true) {
    Pattern& pattern = answer.counterexample.emplace();
    for (const int64_t literal : found.numbers) {
      const int64_t node = literal - 1;
      if (node >= 1 && node <= network_.num_inputs) pattern.push_back(literal_of(node));
    }
  }
  return answer;
}

}  // namespace tcsexam::cec
