#include "circuit/exhaustive.h"

#include <algorithm>
#include <bit>
#include <memory>

#include "circuit/word_table.h"

namespace tcsexam {
namespace {

// Well under a millisecond of work.
constexpr size_t kStepsPerPoll = size_t{1} << 15;

uint64_t* aligned_start(BigVector<uint64_t>& storage) {
  void* start = storage.data();
  size_t room = storage.size() * sizeof(uint64_t);
  return static_cast<uint64_t*>(std::align(kCacheLineBytes, room - kCacheLineBytes, start, room));
}

}  // namespace

ExhaustiveSimulator::ExhaustiveSimulator(const ExhaustivePlan& plan, const Control& control)
    : plan_(plan),
      control_(control),
      kernel_(simulation_kernel(plan.slot_words_)),
      storage_((plan.memory_bytes() + kCacheLineBytes) / sizeof(uint64_t)),
      slots_(aligned_start(storage_)) {
  std::fill_n(slots_, plan.slot_words_, 0);
  for (size_t bit = 0; bit < plan.input_at_bit_.size(); ++bit) {
    const std::span<uint64_t> slot = input_slot(bit);
    if (bit < kNumWordInputs) {
      std::ranges::fill(slot, kWordInputs[bit]);
      continue;
    }
    // This also leaves the high inputs as they are in block 0.
    for (size_t word = 0; word < slot.size(); ++word) {
      slot[word] = constant_table(word >> (bit - kNumWordInputs) & 1);
    }
  }
}

std::span<uint64_t> ExhaustiveSimulator::input_slot(size_t bit) const {
  return {slots_ + (1 + plan_.input_at_bit_[bit]) * plan_.slot_words_, plan_.slot_words_};
}

void ExhaustiveSimulator::simulate(uint64_t block) {
  if (block == last_block_) return;
  const size_t num_high = plan_.tail_starts_.size();
  const size_t num_low = plan_.input_at_bit_.size() - num_high;
  const size_t num_changed = last_block_ ? std::bit_width(block ^ *last_block_) : num_high;
  const size_t start = last_block_ ? plan_.tail_starts_[num_changed - 1] : 0;
  for (size_t high = 0; high < num_changed; ++high) {
    std::ranges::fill(input_slot(num_low + high), constant_table(block >> high & 1));
  }
  last_block_.reset();  // A poll may throw and leave the slots half done.
  run(std::span(plan_.steps_).subspan(start));
  last_block_ = block;
}

void ExhaustiveSimulator::run(std::span<const SimulationStep> steps) {
  do {
    const size_t count = std::min(steps.size(), kStepsPerPoll);
    kernel_(steps.first(count), slots_);
    steps = steps.subspan(count);
    // Whoever reads the outputs spends about a step on each, even where no gate had to be run.
    steps_since_poll_ += count + plan_.num_outputs() + 1;
    if (steps_since_poll_ >= kStepsPerPoll) {
      steps_since_poll_ = 0;
      control_.poll();
    }
  } while (!steps.empty());
}

OutputBlock ExhaustiveSimulator::output(size_t index) const {
  const SlotLiteral literal = plan_.outputs_[index];
  return {slots_ + node_of(literal) * plan_.slot_words_, constant_table(is_negated(literal))};
}

std::optional<TrueOutput> find_true_output(const ExhaustivePlan& plan, uint64_t first_block,
                                           uint64_t end_block, const Control& control) {
  ExhaustiveSimulator simulator(plan, control);
  const size_t num_words = plan.block_words();
  for (uint64_t block = first_block; block < end_block; ++block) {
    simulator.simulate(block);
    for (size_t output = 0; output < plan.num_outputs(); ++output) {
      const OutputBlock values = simulator.output(output);
      uint64_t any = 0;
      for (size_t word = 0; word < num_words; ++word) any |= values[word];
      if (any == 0) continue;
      size_t word = 0;
      while (values[word] == 0) ++word;
      const uint64_t pattern = 64 * (block * num_words + word) + std::countr_zero(values[word]);
      return TrueOutput{output, plan.inputs_of(pattern)};
    }
  }
  return std::nullopt;
}

}  // namespace tcsexam
