#include "cec/enumeration.h"

#include <algorithm>
#include <atomic>
#include <bit>

#include "base/threads.h"

namespace tcsexam::cec {
namespace {

constexpr size_t kMaxSupport = 44;
constexpr double kWordsPerTick = 40;
constexpr uint64_t kWorkPerPiece = 1 << 19;
constexpr uint64_t kMaxPieces = 1 << 12;

// Drops the inputs that nothing reads, and returns those that stay.
std::vector<uint32_t> drop_unused_inputs(Aig& circuit) {
  std::vector<uint32_t> renumbered(circuit.first_gate());
  for (const Gate& gate : circuit.gates) {
    for (const Literal fanin : {gate.left, gate.right}) {
      if (node_of(fanin) < circuit.first_gate()) renumbered[node_of(fanin)] = 1;
    }
  }
  renumbered[0] = 0;
  std::vector<uint32_t> support;
  for (uint32_t input = 0; input < circuit.num_inputs; ++input) {
    if (renumbered[1 + input] == 0) continue;
    support.push_back(input);
    renumbered[1 + input] = static_cast<uint32_t>(support.size());
  }
  const auto num_dropped = static_cast<uint32_t>(circuit.num_inputs - support.size());
  const auto move = [&](Literal& literal) {
    const uint32_t node = node_of(literal);
    literal = literal_of(node < renumbered.size() ? renumbered[node] : node - num_dropped,
                         is_negated(literal));
  };
  for (Gate& gate : circuit.gates) {
    move(gate.left);
    move(gate.right);
  }
  std::ranges::for_each(circuit.outputs, move);
  circuit.num_inputs -= num_dropped;
  return support;
}

}  // namespace

std::optional<Enumeration> Enumeration::of(const Network& network) {
  Aig circuit = difference_circuit(network);
  std::vector<uint32_t> support = drop_unused_inputs(circuit);
  if (support.size() > kMaxSupport) return std::nullopt;
  return Enumeration(circuit, std::move(support), network.num_inputs);
}

uint64_t Enumeration::work() const {
  return static_cast<uint64_t>(std::min(plan_.work() / kWordsPerTick, 0x1p62));
}

// The first piece with a difference supplies it, whichever thread is the first to find one.
std::optional<Counterexample> Enumeration::run(const Context& context, uint64_t& spent) const {
  const uint64_t num_pieces =
      std::min({std::bit_floor(work() / kWorkPerPiece + 1), kMaxPieces, plan_.num_blocks()});
  const uint64_t piece_blocks = plan_.num_blocks() / num_pieces;
  std::vector<std::optional<TrueOutput>> found(num_pieces);
  std::atomic<uint64_t> last_needed = num_pieces;
  parallel_for(context.control, num_pieces, [&](size_t piece, unsigned) {
    if (piece > last_needed) return;
    context.poll();
    const uint64_t first = piece * piece_blocks;
    found[piece] = find_true_output(plan_, first, first + piece_blocks, context.control);
    if (found[piece]) last_needed = piece;
  });
  for (const std::optional<TrueOutput>& difference : found) {
    spent += work() / num_pieces;
    if (!difference) continue;
    Counterexample inputs(num_inputs_);
    for (size_t index = 0; index < support_.size(); ++index) {
      inputs[support_[index]] = difference->inputs[index];
    }
    return inputs;
  }
  return std::nullopt;
}

}  // namespace tcsexam::cec
