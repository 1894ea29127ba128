// Simulates a circuit on every input pattern.
//
// The patterns are cut into blocks, small enough for the live signals of one block to stay in the
// cache. The low inputs vary within a block; the high ones are the bits of the block's number. A
// plan compiles the circuit once into steps over reusable slots of one block each. Its steps are
// sorted so that those which depend on the first k high inputs form a tail, and moving to another
// block reruns only the tail of the inputs that changed.
//
// A plan is immutable, so threads share one and each takes a range of blocks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/big_vector.h"
#include "base/control.h"
#include "circuit/aig.h"
#include "circuit/simulation_kernels.h"

namespace tcsexam {

constexpr uint32_t kMaxExhaustiveInputs = 63;

enum class InputOrder {
  kNatural,   // Input i is bit i of a pattern's number, as in a truth table.
  kCheapest,  // The inputs with the fewest dependent gates change most often.
};

class ExhaustivePlan {
 public:
  // Throws std::invalid_argument beyond kMaxExhaustiveInputs.
  explicit ExhaustivePlan(const Aig& aig, InputOrder order = InputOrder::kNatural);

  uint64_t num_blocks() const { return uint64_t{1} << (tail_starts_.size()); }
  // Bit b of word w of block k is pattern number 64 * (k * block_words() + w) + b. With fewer than
  // six inputs, the one word repeats the patterns.
  size_t block_words() const { return block_words_; }
  size_t num_outputs() const { return outputs_.size(); }

  // The value of each input in the pattern of this number.
  std::vector<bool> inputs_of(uint64_t pattern) const;

  // Steps times words for all blocks in order: a measure of time, known beforehand.
  double work() const;
  // What each simulator allocates.
  size_t memory_bytes() const { return num_slots_ * slot_words_ * sizeof(uint64_t); }

 private:
  friend class ExhaustiveSimulator;

  std::vector<uint32_t> input_at_bit_;  // The input that each bit of a pattern's number sets.
  size_t slot_words_ = 0;
  size_t block_words_ = 0;  // Less than slot_words_ only for very few inputs.
  size_t num_slots_ = 0;    // Slots 0 to num_inputs hold the nodes of the same numbers.
  std::vector<SimulationStep> steps_;
  std::vector<size_t> tail_starts_;  // For each high bit, the first step to rerun when it changes.
  std::vector<SlotLiteral> outputs_;
};

// One output's values on a block.
struct OutputBlock {
  const uint64_t* stored;
  uint64_t flip;

  uint64_t operator[](size_t word) const { return stored[word] ^ flip; }
};

// One thread's working memory. The plan and the control must outlive it.
class ExhaustiveSimulator {
 public:
  ExhaustiveSimulator(const ExhaustivePlan& plan, const Control& control);

  // Blocks may come in any order; rising order is the cheapest. Polls the control.
  void simulate(uint64_t block);
  OutputBlock output(size_t index) const;

 private:
  std::span<uint64_t> input_slot(size_t bit) const;
  void run(std::span<const SimulationStep> steps);

  const ExhaustivePlan& plan_;
  const Control& control_;
  const SimulationKernel kernel_;
  BigVector<uint64_t> storage_;
  uint64_t* slots_;  // Within storage_, aligned to a cache line.
  std::optional<uint64_t> last_block_;
  size_t steps_since_poll_ = 0;
};

struct TrueOutput {
  size_t output;
  std::vector<bool> inputs;
};

// An output that is true, and where, in the first block from `first_block` up to, but not
// including, `end_block` that has one.
std::optional<TrueOutput> find_true_output(const ExhaustivePlan& plan, uint64_t first_block,
                                           uint64_t end_block, const Control& control);

}  // namespace tcsexam
