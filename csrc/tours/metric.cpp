#include "tours/metric.h"

namespace tcsexam {
namespace {

constexpr size_t kMaxCities = 1024;

Costs zero_costs(size_t cities) {
  if (cities > kMaxCities) throw Undecided(concat("more cities than the limit of ", kMaxCities));
  return {cities, std::vector<Int128>(cities * cities)};
}

std::vector<Int128> exact_entries(const Table& table, int max_bits) {
  std::vector<Int128> entries = scaled_entries(table, max_bits);
  if (entries.size() != table.size()) {
    throw Undecided(concat("as integers, the numbers pass the limit of ", max_bits, " bits"));
  }
  return entries;
}

Int128 magnitude(Int128 number) {
  return number < 0 ? -number : number;
}

}  // namespace

Costs read_cost_matrix(const Table& table) {
  if (table.rows != table.columns) {
    reject("found ", table.rows, " rows of ", table.columns,
           " entries, but wanted a square matrix");
  }
  Costs costs = zero_costs(table.rows);
  costs.entries = exact_entries(table, kMaxCostBits);
  for (size_t from = 0; from < costs.cities; ++from) {
    if (costs.at(from, from) != 0) reject("the distance from city ", from, " to itself is not 0");
    for (size_t to = 0; to < from; ++to) {
      if (costs.at(from, to) != costs.at(to, from)) {
        reject("the matrix is not symmetric for cities ", to, " and ", from);
      }
    }
  }
  return costs;
}

Costs read_rectilinear_costs(const Table& table) {
  const std::vector<Int128> places = exact_entries(table, kMaxCostBits - 2);
  if (table.columns != 2) reject("found ", table.columns, " coordinates to a point, but wanted 2");
  Costs costs = zero_costs(table.rows);
  for (size_t from = 0; from < costs.cities; ++from) {
    for (size_t to = 0; to < costs.cities; ++to) {
      costs.entries[from * costs.cities + to] =
          magnitude(places[2 * from] - places[2 * to]) +
          magnitude(places[2 * from + 1] - places[2 * to + 1]);
    }
  }
  return costs;
}

Costs path_lengths(const SparseGraph& graph) {
  Costs costs = zero_costs(graph.order);
  std::vector<uint32_t> queue;
  for (uint32_t from = 0; from < graph.order; ++from) {
    Int128* lengths = &costs.entries[from * graph.order];
    queue.assign(1, from);
    for (size_t index = 0; index < queue.size(); ++index) {
      const uint32_t vertex = queue[index];
      for (uint32_t slot = graph.starts[vertex]; slot < graph.starts[vertex + 1]; ++slot) {
        const uint32_t next = graph.neighbours[slot];
        if (next == from || lengths[next] != 0) continue;
        lengths[next] = lengths[vertex] + 1;
        queue.push_back(next);
      }
    }
    for (uint32_t to = from + 1; to < graph.order; ++to) {
      if (lengths[to] == 0) reject("no path joins vertices ", from, " and ", to);
    }
  }
  return costs;
}

void find_nonpositive_costs(const Costs& costs, Violations& found) {
  for (size_t from = 0; from < costs.cities; ++from) {
    for (size_t to = from + 1; to < costs.cities; ++to) {
      if (costs.at(from, to) <= 0 && found.add(from, to)) return;
    }
  }
}

void find_shortcuts(const Costs& costs, Violations& found, Meter& meter) {
  for (size_t from = 0; from < costs.cities && !found.full(); ++from) {
    meter.spend((costs.cities - from) * costs.cities);
    for (size_t to = from + 1; to < costs.cities; ++to) {
      for (size_t via = 0; via < costs.cities; ++via) {
        const bool shorter = costs.at(from, via) + costs.at(to, via) < costs.at(from, to);
        if (shorter && found.add(from, via, to)) return;
      }
    }
  }
}

}  // namespace tcsexam
