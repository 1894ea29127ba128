// A circuit under construction that knows which gates are in use.
//
// A gate is alive while something holds it: an output, a living gate, or a gate that is yet to be
// copied. Only living gates hold their fan-ins, so letting go of one frees all that served it
// alone.
#pragma once

#include <utility>
#include <vector>

#include "circuit.h"

class Graph {
 public:
  explicit Graph(unsigned num_inputs)
      : circuit_{num_inputs, {}, {}}, holders_(num_inputs + 1), readers_(num_inputs + 1) {}

  const Circuit& circuit() const { return circuit_; }
  bool is_alive(unsigned node) const { return !circuit_.is_gate(node) || holders_[node] > 0; }
  const std::vector<unsigned>& readers(unsigned node) const { return readers_[node]; }

  // A new gate is dead until it is held.
  Literal both(Literal a, Literal b) {
    if (a < b) std::swap(a, b);
    if (b == kFalse || a == (b ^ 1)) return kFalse;
    if (b == kTrue || a == b) return a;
    const unsigned node = circuit_.num_nodes();
    circuit_.gates.push_back({a, b});
    holders_.push_back(0);
    readers_.emplace_back();
    readers_[a / 2].push_back(node);
    readers_[b / 2].push_back(node);
    return 2 * node;
  }

  // Both return the number of gates that came to life, or died.
  unsigned hold(Literal literal) { return change_holders(literal, +1); }
  unsigned release(Literal literal) { return change_holders(literal, -1); }

  // The living gates alone.
  Circuit finish(const std::vector<Literal>& outputs) const {
    Circuit result{circuit_.num_inputs, {}, {}};
    std::vector<Literal> images;
    const auto image = [&](Literal literal) { return images[literal / 2] ^ (literal & 1); };
    for (unsigned node = 0; node < circuit_.num_nodes(); ++node) {
      images.push_back(2 * (circuit_.is_gate(node) ? result.num_nodes() : node));
      if (!circuit_.is_gate(node) || !is_alive(node)) continue;
      const Gate gate = circuit_.gate(node);
      result.gates.push_back({image(gate.larger), image(gate.smaller)});
    }
    for (const Literal output : outputs) result.outputs.push_back(image(output));
    return result;
  }

 private:
  unsigned change_holders(Literal literal, int change) {
    unsigned num_changed = 0;
    for (pending_.push_back(literal / 2); !pending_.empty();) {
      const unsigned node = pending_.back();
      pending_.pop_back();
      const bool was_alive = is_alive(node);
      holders_[node] += change;
      if (is_alive(node) == was_alive) continue;
      ++num_changed;
      pending_.push_back(circuit_.gate(node).larger / 2);
      pending_.push_back(circuit_.gate(node).smaller / 2);
    }
    return num_changed;
  }

  Circuit circuit_;
  std::vector<int> holders_;
  std::vector<std::vector<unsigned>> readers_;
  std::vector<unsigned> pending_;
};
