// Usage: solver IN.aig OUT.aig
//
// A pass copies the circuit gate by gate. Each copy is let go at once, to see how many gates exist
// for its sake alone, and is replaced if the signals that remain give its function more cheaply.
#include <algorithm>
#include <fstream>
#include <iostream>
#include <vector>

#include "circuit.h"
#include "graph.h"
#include "resubstitute.h"
#include "window.h"

namespace {

constexpr size_t kMaxPasses = 8;
// Large circuits get fewer passes. Raise this to trade time for gates.
constexpr size_t kGatesInAllPasses = 300'000;

struct PassOptions {
  size_t max_leaves;
  bool accept_ties;  // A change that saves nothing can open the way for one that does.
};

// Takes a held literal of the newest gate, and returns a held literal of the same function.
Literal improve(Graph& graph, Window& window, Literal root, const PassOptions& options) {
  const Table target = window.open(root / 2, options.max_leaves);
  // With the leaves held, letting go of the root frees nothing below the window.
  for (const unsigned leaf : window.leaves()) graph.hold(2 * leaf);
  const unsigned num_freed = graph.release(root);
  std::vector<Signal> signals;
  for (const Signal& signal : window.signals()) {
    if (graph.is_alive(signal.literal / 2)) signals.insert(signals.end(), {signal, !signal});
  }
  const unsigned max_gates = options.accept_ties ? num_freed : num_freed - 1;
  const Literal best = resubstitute(graph, target, signals, max_gates).value_or(root);
  graph.hold(best);
  for (const unsigned leaf : window.leaves()) graph.release(2 * leaf);
  return best;
}

std::vector<unsigned> count_readers(const Circuit& circuit) {
  std::vector<unsigned> counts(circuit.num_nodes());
  for (const Literal output : circuit.outputs) ++counts[output / 2];
  for (const Gate& gate : circuit.gates) {
    ++counts[gate.larger / 2];
    ++counts[gate.smaller / 2];
  }
  return counts;
}

Circuit run_pass(const Circuit& old, const PassOptions& options) {
  Graph graph(old.num_inputs);
  Window window(graph);
  const std::vector<unsigned> num_readers = count_readers(old);
  std::vector<Literal> images;
  const auto image = [&](Literal literal) { return images[literal / 2] ^ (literal & 1); };
  for (unsigned node = 0; node <= old.num_inputs; ++node) images.push_back(2 * node);

  for (const Gate& gate : old.gates) {
    const Literal fresh = 2 * graph.circuit().num_nodes();
    Literal copy = graph.both(image(gate.larger), image(gate.smaller));
    graph.hold(copy);
    graph.release(image(gate.larger));
    graph.release(image(gate.smaller));
    if (copy == fresh) copy = improve(graph, window, copy, options);
    // The hold passes to the gate's readers, which let go when they are copied in their turn.
    for (unsigned reader = 0; reader < num_readers[images.size()]; ++reader) graph.hold(copy);
    graph.release(copy);
    images.push_back(copy);
  }
  std::vector<Literal> outputs;
  for (const Literal output : old.outputs) outputs.push_back(image(output));
  return graph.finish(outputs);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: solver IN.aig OUT.aig\n";
    return 2;
  }
  std::ifstream in(argv[1], std::ios::binary);
  Circuit circuit = read_aiger(in);
  if (!in) {
    std::cerr << "cannot read " << argv[1] << '\n';
    return 1;
  }

  const size_t num_passes =
      std::clamp<size_t>(kGatesInAllPasses / (circuit.gates.size() + 1), 1, kMaxPasses);
  for (size_t pass = 0; pass < num_passes; ++pass) {
    const size_t max_leaves = pass % 3 == 2 ? kMaxLeaves - 3 : kMaxLeaves;
    const Circuit next = run_pass(circuit, {max_leaves, pass % 2 == 1});
    if (next.gates.size() <= circuit.gates.size()) circuit = next;
  }

  std::ofstream out(argv[2], std::ios::binary);
  write_aiger(out, circuit);
  return out.flush() ? 0 : 1;
}
