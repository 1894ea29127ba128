#include "cec/outside_prover.h"

namespace tcsexam::cec {
namespace {

constexpr uint64_t kTicksPerConflict = 3000;

// Satisfiable exactly if some output can be true. Node n is variable n + 1.
std::vector<int32_t> encode(const Aig& circuit) {
  std::vector<int32_t> clauses;
  const auto add = [&](std::span<const Literal> clause) {
    for (const Literal literal : clause) {
      clauses.push_back(static_cast<int32_t>(sat::dimacs_of(literal)));
    }
    clauses.push_back(0);
  };
  add(std::array{kTrue});
  Literal gate = literal_of(circuit.first_gate());
  for (const auto& [left, right] : circuit.gates) {
    add(std::array{gate ^ 1, left});
    add(std::array{gate ^ 1, right});
    add(std::array{gate, left ^ 1, right ^ 1});
    gate += 2;
  }
  add(circuit.outputs);
  return clauses;
}

}  // namespace

Answer OutsideProver::prove(std::span<const Candidate> candidates, uint64_t budget) {
  const OutsideSolver& solver = context_.options.outside_solver;
  const uint64_t conflicts = budget / kTicksPerConflict;
  if (!solver || conflicts == 0) return {.work = budget, .is_final = true};
  const Stopwatch stopwatch(context_, &Statistics::outside_solver_s);
  const OutsideAnswer found = solver(encode(difference_circuit(network_)), conflicts);
  Answer answer{.work = budget};
  if (found.satisfiable == false) {
    for (const auto& [x, y] : candidates) answer.equalities.push_back({x, y, {}});
  } else if (found.satisfiable == true) {
    Pattern& pattern = answer.counterexample.emplace();
    for (const int64_t literal : found.model) {
      const int64_t node = literal - 1;
      if (node >= 1 && node <= network_.num_inputs) pattern.push_back(literal_of(node));
    }
  }
  return answer;
}

}  // namespace tcsexam::cec
