// The surroundings of a gate: a cut of a few leaves below it, and signals that depend on these
// alone.
//
// Signals with equal truth tables over the leaves are equal on every input of the circuit, so a
// replacement that is right within the window is right.
#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <vector>

#include "graph.h"

constexpr size_t kMaxLeaves = 8;
using Table = std::bitset<1 << kMaxLeaves>;

struct Signal {
  Literal literal;
  Table table;

  Signal operator!() const { return {literal ^ 1, ~table}; }
};

class Window {
 public:
  explicit Window(const Graph& graph) : graph_(graph) {
    for (size_t leaf = 0; leaf < kMaxLeaves; ++leaf) {
      for (size_t row = 0; row < Table().size(); ++row) leaf_tables_[leaf][row] = row >> leaf & 1;
    }
  }

  // Moves the window to a gate, and returns that gate's table.
  Table open(unsigned root, size_t max_leaves) {
    for (const Signal& signal : signals_) places_[signal.literal / 2] = kOutside;
    places_.resize(graph_.circuit().num_nodes(), kOutside);
    signals_.clear();
    find_cut(root, max_leaves);
    for (size_t leaf = 0; leaf < leaves_.size(); ++leaf) add(leaves_[leaf], leaf_tables_[leaf]);
    std::sort(inner_.begin(), inner_.end());
    for (const unsigned node : inner_) add_gate(node);
    add_side_gates();
    return table_of(2 * root);
  }

  const std::vector<unsigned>& leaves() const { return leaves_; }
  const std::vector<Signal>& signals() const { return signals_; }

 private:
  static constexpr int kOutside = -1;
  static constexpr int kInCut = -2;
  static constexpr size_t kMaxInner = 40;
  static constexpr size_t kMaxSignals = 80;
  static constexpr size_t kMaxReadersTried = 24;

  bool is_outside(Literal literal) const { return places_[literal / 2] == kOutside; }

  // Keeps replacing the leaf whose fan-ins add the fewest new leaves, so that paths reconverge.
  void find_cut(unsigned root, size_t max_leaves) {
    const Circuit& circuit = graph_.circuit();
    const auto new_leaves = [&](unsigned node) -> size_t {
      if (!circuit.is_gate(node)) return kMaxLeaves + 1;
      return is_outside(circuit.gate(node).larger) + is_outside(circuit.gate(node).smaller);
    };
    leaves_ = {root};
    inner_.clear();
    while (inner_.size() < kMaxInner) {
      const auto best = std::min_element(leaves_.begin(), leaves_.end(), [&](auto a, auto b) {
        return new_leaves(a) < new_leaves(b);
      });
      if (leaves_.size() - 1 + new_leaves(*best) > max_leaves) return;
      const Gate gate = circuit.gate(*best);
      inner_.push_back(*best);
      leaves_.erase(best);
      for (const Literal fan_in : {gate.larger, gate.smaller}) {
        if (is_outside(fan_in)) leaves_.push_back(fan_in / 2);
        places_[fan_in / 2] = kInCut;
      }
    }
  }

  // Gates that the root does not read, but whose two fan-ins lie in the window.
  void add_side_gates() {
    for (size_t next = 0; next < signals_.size() && signals_.size() < kMaxSignals; ++next) {
      const std::vector<unsigned>& readers = graph_.readers(signals_[next].literal / 2);
      for (size_t age = 1; age <= std::min(readers.size(), kMaxReadersTried); ++age) {
        const unsigned node = readers[readers.size() - age];
        const Gate gate = graph_.circuit().gate(node);
        const bool fits = !is_outside(gate.larger) && !is_outside(gate.smaller);
        if (fits && is_outside(2 * node) && graph_.is_alive(node)) add_gate(node);
      }
    }
  }

  Table table_of(Literal literal) const {
    const Table& table = signals_[places_[literal / 2]].table;
    return literal & 1 ? ~table : table;
  }

  void add(unsigned node, const Table& table) {
    places_[node] = signals_.size();
    signals_.push_back({2 * node, table});
  }

  void add_gate(unsigned node) {
    const Gate gate = graph_.circuit().gate(node);
    add(node, table_of(gate.larger) & table_of(gate.smaller));
  }

  const Graph& graph_;
  std::array<Table, kMaxLeaves> leaf_tables_;
  std::vector<unsigned> leaves_;
  std::vector<unsigned> inner_;
  std::vector<Signal> signals_;
  std::vector<int> places_;  // For each node, its index in signals_.
};
