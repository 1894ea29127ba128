#include "weighting.h"

// Where the soft clauses are units and the hard ones all pull against them, this is a cover, as
// MaxSAT solvers find out too. Anything else gets Metropolis steps at a fixed temperature.
std::vector<bool> strong_search(Assignment& state) {
  const Formula& formula = state.formula;
  std::vector<long long> costs(state.values.size());
  std::vector<char> wanted(costs.size()), is_chosen(costs.size());
  std::vector<std::vector<int>> rows;
  double total = 0;
  for (size_t index = 0; index < formula.clauses.size(); ++index) {
    const Clause& clause = formula.clauses[index];
    if (state.is_hard(index)) {
      for (int& literal : rows.emplace_back(clause)) literal /= 2;
    } else if (total += formula.weights[index]; clause.size() == 1) {
      costs[clause[0] / 2] = formula.weights[index], wanted[clause[0] / 2] = clause[0] % 2 == 0;
    }
  }
  std::vector<bool> best = state.values;
  if (!rows.empty()) {
    for (size_t each = 0; each < best.size(); ++each) is_chosen[each] = best[each] != wanted[each];
    is_chosen = cover_by_weighting(rows, costs, is_chosen);
    for (size_t each = 0; each < best.size(); ++each) best[each] = is_chosen[each] != wanted[each];
    return best;
  }
  const double temperature = 0.2 * total / formula.clauses.size();
  for (Weight best_cost = state.cost; best_cost > 0 && has_work_left();) {
    const auto& open = state.false_clauses[0];
    const Clause& clause = formula.clauses[open[random_below(open.size())]];
    const int literal = clause[random_below(clause.size())];
    const double loss =
        double(state.weight_of(literal ^ 1, 1)) - double(state.weight_of(literal, 0));
    if (loss > 0 && random_below(1 << 30) > std::exp(-loss / temperature) * (1 << 30)) continue;
    state.make_true(literal);
    if (state.cost < best_cost) best = state.values, best_cost = state.cost;
  }
  return best;
}
