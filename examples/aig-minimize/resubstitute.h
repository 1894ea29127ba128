// Looks for a formula of at most two new gates that gives a wanted table from existing signals.
#pragma once

#include <optional>
#include <vector>

#include "graph.h"
#include "window.h"

// Only a signal that is true wherever the target is can be a factor of it.
inline std::vector<Signal> factors_of(const Table& target, const std::vector<Signal>& signals) {
  std::vector<Signal> factors;
  for (const Signal& signal : signals) {
    if ((target & ~signal.table).none()) factors.push_back(signal);
  }
  return factors;
}

// Two signals whose AND is true on all of `ones` and false on all of `zeros`.
inline std::optional<Literal> add_product(Graph& graph, const Table& ones, const Table& zeros,
                                          const std::vector<Signal>& signals) {
  const std::vector<Signal> factors = factors_of(ones, signals);
  for (size_t first = 0; first < factors.size(); ++first) {
    const Table left_to_clear = factors[first].table & zeros;
    for (size_t second = 0; second < first; ++second) {
      if ((factors[second].table & left_to_clear).any()) continue;
      return graph.both(factors[first].literal, factors[second].literal);
    }
  }
  return std::nullopt;
}

// The target as a & (b & c), or as a & !(b & c).
inline std::optional<Literal> add_two_gates(Graph& graph, const Table& target,
                                            const std::vector<Signal>& signals) {
  for (const Signal& factor : factors_of(target, signals)) {
    const Table zeros = factor.table & ~target;
    if (const auto inner = add_product(graph, target, zeros, signals)) {
      return graph.both(factor.literal, *inner);
    }
    if (const auto inner = add_product(graph, zeros, target, signals)) {
      return graph.both(factor.literal, *inner ^ 1);
    }
  }
  return std::nullopt;
}

// `signals` has each signal in both polarities. The cheapest forms are tried first.
inline std::optional<Literal> resubstitute(Graph& graph, const Table& target,
                                           const std::vector<Signal>& signals, unsigned max_gates) {
  if (target.none()) return kFalse;
  if (target.all()) return kTrue;
  for (const Signal& signal : signals) {
    if (signal.table == target) return signal.literal;
  }
  if (max_gates < 1) return std::nullopt;
  if (const auto found = add_product(graph, target, ~target, signals)) return found;
  if (const auto found = add_product(graph, ~target, target, signals)) return *found ^ 1;
  if (max_gates < 2) return std::nullopt;
  if (const auto found = add_two_gates(graph, target, signals)) return found;
  if (const auto found = add_two_gates(graph, ~target, signals)) return *found ^ 1;
  return std::nullopt;
}
