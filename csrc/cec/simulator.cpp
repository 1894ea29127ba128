#include "cec/simulator.h"

namespace tcsexam::cec {
namespace {

constexpr uint32_t kMaxNodesInOnePass = 2'000'000;

}  // namespace

Simulator::Simulator(const Network& network)
    : network_(network),
      num_words_(Block::kWords / (network.num_nodes() > kMaxNodesInOnePass ? 2 : 1)),
      inputs_(network.num_inputs),
      values_(size_t{network.num_nodes()} * num_words_) {}

std::optional<Counterexample> Simulator::run(uint32_t pass) {
  num_passes() == 1 ? evaluate<Block::kWords>(pass) : evaluate<Block::kWords / 2>(pass);
  for (const OutputPair& pair : network_.outputs) {
    const Block difference = value(pair.a) ^ value(pair.b);
    if (!difference.any()) continue;
    const uint32_t column = difference.first();
    Counterexample inputs(network_.num_inputs);
    for (uint32_t input = 0; input < inputs.size(); ++input) {
      inputs[input] = value(literal_of(input + 1)).at(column);
    }
    return inputs;
  }
  return std::nullopt;
}

template <uint32_t kWords>
void Simulator::evaluate(uint32_t pass) {
  uint64_t* const values = values_.data();
  std::fill_n(values, kWords, 0);
  for (size_t input = 0; input < inputs_.size(); ++input) {
    std::copy_n(&inputs_[input].words[pass * kWords], kWords, values + (input + 1) * kWords);
  }
  const Gate* const gates = network_.gates.data();
  const size_t num_nodes = network_.num_nodes();
  for (size_t node = network_.first_gate(); node < num_nodes; ++node) {
    const auto [left, right] = gates[node];
    const uint64_t* const one = values + size_t{node_of(left)} * kWords;
    const uint64_t* const other = values + size_t{node_of(right)} * kWords;
    std::array<uint64_t, kWords> words;
    for (uint32_t word = 0; word < kWords; ++word) {
      words[word] =
          negated_if(is_negated(left), one[word]) & negated_if(is_negated(right), other[word]);
    }
    std::ranges::copy(words, values + node * kWords);
  }
}

}  // namespace tcsexam::cec
