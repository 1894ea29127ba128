// Cutting planes. The first rows give each city weight at least 2 and all edges together at most n,
// which makes every degree exactly 2. A set with less than 2 across its boundary then has too much
// inside, and gets the row that says so. For two cities that row is x <= 1. The loop ends only when
// an exact minimum cut (Stoer and Wagner) shows that no such set is left.
#include "tours/subtour.h"

#include <bit>

#include "tours/dual_simplex.h"

namespace tcsexam {
namespace {

// One set for each phase whose cut is lighter than `least`. A lightest cut is among the phases'.
std::vector<uint32_t> light_cuts(std::vector<int64_t> weights, size_t cities, int64_t least) {
  std::vector<uint32_t> cuts;
  std::vector<uint32_t> merged(cities);
  std::vector<size_t> alive(cities);
  for (size_t city = 0; city < cities; ++city) merged[alive[city] = city] = uint32_t{1} << city;
  for (; alive.size() > 1; alive.pop_back()) {
    std::vector<int64_t> attached(cities);
    for (auto next = alive.begin(); next != alive.end(); ++next) {
      const auto looser = [&](size_t one, size_t other) { return attached[one] < attached[other]; };
      std::iter_swap(next, std::max_element(next, alive.end(), looser));
      for (auto later = next + 1; later != alive.end(); ++later) {
        attached[*later] += weights[*next * cities + *later];
      }
    }
    const size_t last = alive.back();
    const size_t before = alive[alive.size() - 2];
    if (attached[last] < least) cuts.push_back(merged[last]);
    merged[before] |= merged[last];
    for (const size_t city : alive) {
      weights[city * cities + before] = weights[before * cities + city] +=
          weights[last * cities + city];
    }
  }
  return cuts;
}

class Relaxation {
 public:
  explicit Relaxation(size_t cities) : cities_(cities) {
    for (uint32_t later = 1; later < cities; ++later) {
      for (uint32_t earlier = 0; earlier < later; ++earlier) edges_.push_back({earlier, later});
    }
  }

  std::vector<Int128> edge_costs(const Costs& costs) const {
    std::vector<Int128> listed;
    for (const Pair edge : edges_) listed.push_back(costs.at(edge.first, edge.second));
    return listed;
  }

  Constraint degree_row(size_t city) const {
    Constraint row{{}, 2};
    for (const Pair edge : edges_) {
      row.coefficients.push_back(edge.first == city || edge.second == city);
    }
    return row;
  }

  Constraint inside_at_most(uint32_t set, int64_t most) const {
    Constraint row{{}, -most};
    for (const Pair edge : edges_) {
      row.coefficients.push_back(-static_cast<int>(set >> edge.first & set >> edge.second & 1));
    }
    return row;
  }

  std::vector<int64_t> as_matrix(const std::vector<int64_t>& point) const {
    std::vector<int64_t> weights(cities_ * cities_);
    for (size_t index = 0; index < edges_.size(); ++index) {
      const auto [one, other] = edges_[index];
      weights[one * cities_ + other] = weights[other * cities_ + one] = point[index];
    }
    return weights;
  }

 private:
  size_t cities_;
  std::vector<Pair> edges_;
};

}  // namespace

SubtourOptimum solve_subtour_relaxation(const Costs& costs, Meter& meter) {
  const size_t cities = costs.cities;
  const auto all = static_cast<uint32_t>(low_bits(cities));
  const Relaxation relaxation(cities);
  DualSimplex program(relaxation.edge_costs(costs), meter);
  for (size_t city = 0; city < cities; ++city) program.add(relaxation.degree_row(city));
  program.add(relaxation.inside_at_most(all, cities));
  while (true) {
    program.solve();
    std::vector<int64_t> weights = relaxation.as_matrix(program.point());
    const std::vector<uint32_t> cuts = light_cuts(weights, cities, 2 * program.denominator());
    if (cuts.empty()) return {program.certified_value(), program.denominator(), std::move(weights)};
    for (const uint32_t cut : cuts) {
      const uint32_t side = 2 * std::popcount(cut) <= static_cast<int>(cities) ? cut : all ^ cut;
      program.add(relaxation.inside_at_most(side, std::popcount(side) - 1));
    }
  }
}

SubtourOptimum solve_subtour_relaxation(const Costs& costs) {
  const Control control;
  Meter meter(control, use_avx2());
  return solve_subtour_relaxation(costs, meter);
}

}  // namespace tcsexam
