#include "cec/remainder.h"

namespace tcsexam::cec {
namespace {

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

bool prove_outside(const Network& network, uint64_t conflicts, Context& context) {
  const Stopwatch stopwatch(context, &Statistics::outside_solver_s);
  const OutsideAnswer answer =
      context.options.outside_solver(encode(difference_circuit(network)), conflicts);
  if (!answer.satisfiable.has_value()) return false;
  if (!*answer.satisfiable) return true;
  Counterexample inputs(network.num_inputs);
  for (const int64_t literal : answer.model) {
    const int64_t node = literal - 1;
    if (node >= 1 && node <= network.num_inputs) inputs[node - 1] = true;
  }
  throw Difference{std::move(inputs)};
}

}  // namespace tcsexam::cec
