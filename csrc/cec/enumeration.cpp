#include "cec/enumeration.h"

#include <algorithm>
#include <atomic>
#include <bit>

#include "base/threads.h"

namespace tcsexam::cec {
namespace {

constexpr size_t kMaxSupport = 44;
constexpr double kWordsPerTick = 100;
constexpr uint64_t kWorkPerPiece = 1 << 19;
constexpr uint64_t kMaxPieces = 1 << 12;

}  // namespace

std::optional<Enumeration> Enumeration::of(const Network& network) {
  const Aig circuit = difference_circuit(network);
  UsedInputs support({&circuit});
  if (support.size() > kMaxSupport) return std::nullopt;
  return Enumeration(circuit, std::move(support));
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
  context.threads.for_each(num_pieces, [&](size_t piece, unsigned) {
    if (piece > last_needed) return;
    context.poll();
    const uint64_t first = piece * piece_blocks;
    found[piece] = find_true_output(plan_, first, first + piece_blocks, context.control);
    if (found[piece]) last_needed = piece;
  });
  for (const std::optional<TrueOutput>& difference : found) {
    spent += work() / num_pieces;
    if (difference) return support_.widened(difference->inputs);
  }
  return std::nullopt;
}

}  // namespace tcsexam::cec
