// Compiles a circuit into the steps of exhaustive simulation.
//
// 1. Three gates that form an XOR or a choice become one step, and gates that no output needs go.
// 2. The slot size is the largest with which the live signals stay near the processor.
// 3. A step's tier is the lowest high bit that it depends on. No fan-in has a lower tier than its
//    reader, so sorting by falling tier keeps the order topological and makes each tail
//    self-contained.
// 4. A slot is reused after its last reader, unless an output or a lower tier reads it: those come
//    back for the value when the step itself is not rerun.
#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <numeric>
#include <stdexcept>

#include "base/error.h"
#include "circuit/exhaustive.h"
#include "circuit/word_table.h"

namespace tcsexam {
namespace {

struct SlotSize {
  size_t words;
  size_t max_total_bytes;
};
constexpr std::array<SlotSize, 4> kSlotSizes = {
    {{64, 96 << 10}, {32, 512 << 10}, {16, 8 << 20}, {8, std::numeric_limits<size_t>::max()}}};

// Tiers keep more signals alive. They are used if they leave at most this share of the work, and
// their memory stays below this size or twice that of the live signals.
constexpr double kMaxTieredShare = 0.9;
constexpr size_t kMaxTieredBytes = 16 << 20;

// Until slots are assigned, a step's target and operands are nodes of the circuit.
using Steps = std::vector<SimulationStep>;

std::array<Literal, 3> operands_of(const SimulationStep& step) {
  return {step.first, step.second, step.third};
}

// The step for `node`, which may reach through its two fan-ins:
// !(s & t) & !(!s & e) is s ? !t : !e.
SimulationStep step_for(const Aig& aig, uint32_t node, const std::vector<uint32_t>& num_readers) {
  const auto [left, right] = aig.gates[node - aig.first_gate()];
  const SimulationStep plain{node, left, right, kFalse, StepKind::kAnd};
  if (!is_negated(left & right) || node_of(std::min(left, right)) < aig.first_gate()) return plain;

  const Gate one = aig.gates[node_of(left) - aig.first_gate()];
  const Gate other = aig.gates[node_of(right) - aig.first_gate()];
  for (const auto& [select, then] : {one, Gate{one.right, one.left}}) {
    for (const auto& [opposite, otherwise] : {other, Gate{other.right, other.left}}) {
      if (select != (opposite ^ 1)) continue;
      if (then == (otherwise ^ 1)) return {node, select, then, kFalse, StepKind::kXor};
      if (num_readers[node_of(left)] > 1 && num_readers[node_of(right)] > 1) return plain;
      return {node, select, then ^ 1, otherwise ^ 1, StepKind::kChoice};
    }
  }
  return plain;
}

Steps needed_steps(const Aig& aig) {
  std::vector<uint32_t> num_readers(aig.num_nodes());
  for (const Gate& gate : aig.gates) {
    ++num_readers[node_of(gate.left)];
    ++num_readers[node_of(gate.right)];
  }
  std::vector<uint8_t> needed(aig.num_nodes());
  for (const Literal output : aig.outputs) needed[node_of(output)] = true;

  Steps steps;
  steps.reserve(aig.gates.size());
  for (uint32_t node = aig.num_nodes() - 1; node >= aig.first_gate(); --node) {
    if (!needed[node]) continue;
    steps.push_back(step_for(aig, node, num_readers));
    for (const Literal operand : operands_of(steps.back())) needed[node_of(operand)] = true;
  }
  std::ranges::reverse(steps);
  return steps;
}

struct Program {
  Steps steps;
  std::vector<SlotLiteral> outputs;
  size_t num_slots;
};

// `tiers` has an entry for each node.
Program assign_slots(const Aig& aig, Steps steps, const std::vector<uint8_t>& tiers) {
  constexpr uint32_t kKept = std::numeric_limits<uint32_t>::max();
  std::vector<uint32_t> last_reader(aig.num_nodes());
  for (const SimulationStep& step : steps) {
    for (const Literal operand : operands_of(step)) {
      const uint32_t node = node_of(operand);
      last_reader[node] = tiers[node] == tiers[step.target] ? step.target : kKept;
    }
  }
  std::fill_n(last_reader.begin(), aig.first_gate(), kKept);
  for (const Literal output : aig.outputs) last_reader[node_of(output)] = kKept;

  uint32_t num_slots = aig.first_gate();
  std::vector<uint32_t> slots(aig.num_nodes());
  std::iota(slots.begin(), slots.begin() + num_slots, 0);
  const auto in_slot = [&](Literal literal) {
    return literal_of(slots[node_of(literal)], is_negated(literal));
  };
  std::vector<uint32_t> free_slots;
  for (SimulationStep& step : steps) {
    for (const Literal operand : operands_of(step)) {
      if (last_reader[node_of(operand)] != step.target) continue;
      last_reader[node_of(operand)] = kKept;  // It may be two of the operands.
      free_slots.push_back(slots[node_of(operand)]);
    }
    if (free_slots.empty()) free_slots.push_back(num_slots++);
    slots[step.target] = free_slots.back();
    free_slots.pop_back();
    step = {slots[step.target], in_slot(step.first), in_slot(step.second), in_slot(step.third),
            step.kind};
  }
  std::vector<SlotLiteral> outputs;
  for (const Literal output : aig.outputs) outputs.push_back(in_slot(output));
  return {std::move(steps), std::move(outputs), num_slots};
}

size_t choose_slot_words(uint32_t num_inputs, size_t num_slots) {
  const uint64_t table_words = (uint64_t{1} << num_inputs) >> kNumWordInputs;
  for (const auto [words, max_total_bytes] : kSlotSizes) {
    if (words <= table_words && num_slots * words * sizeof(uint64_t) <= max_total_bytes)
      return words;
  }
  return kSlotSizes.back().words;
}

// Fills the high bits from the lowest up, each with the input that adds the fewest steps to the
// tail.
std::vector<uint32_t> cheapest_order(const Aig& aig, const Steps& steps, size_t num_high) {
  std::vector<uint64_t> supports(aig.num_nodes());
  for (uint32_t input = 0; input < aig.num_inputs; ++input) {
    supports[1 + input] = uint64_t{1} << input;
  }
  std::vector<uint64_t> outside_tail;
  for (const SimulationStep& step : steps) {
    for (const Literal operand : operands_of(step)) {
      supports[step.target] |= supports[node_of(operand)];
    }
    outside_tail.push_back(supports[step.target]);
  }

  std::vector<uint32_t> low(aig.num_inputs);
  std::iota(low.begin(), low.end(), 0);
  std::vector<uint32_t> high;
  while (high.size() < num_high) {
    const auto cheapest = std::ranges::min_element(low, {}, [&](uint32_t input) {
      return std::ranges::count_if(outside_tail, [&](uint64_t set) { return set >> input & 1; });
    });
    high.push_back(*cheapest);
    low.erase(cheapest);
    std::erase_if(outside_tail, [&](uint64_t set) { return set >> high.back() & 1; });
  }
  low.insert(low.end(), high.begin(), high.end());
  return low;
}

// Nodes that depend on no high input get the tier after the last.
std::vector<uint8_t> node_tiers(const Aig& aig, const Steps& steps,
                                std::span<const uint32_t> high_inputs) {
  std::vector<uint8_t> tiers(aig.num_nodes(), static_cast<uint8_t>(high_inputs.size()));
  for (size_t high = 0; high < high_inputs.size(); ++high) {
    tiers[1 + high_inputs[high]] = static_cast<uint8_t>(high);
  }
  for (const SimulationStep& step : steps) {
    for (const Literal operand : operands_of(step)) {
      tiers[step.target] = std::min(tiers[step.target], tiers[node_of(operand)]);
    }
  }
  return tiers;
}

// For each tier, the number of steps in higher ones.
std::vector<size_t> tier_starts(const Steps& steps, const std::vector<uint8_t>& tiers,
                                size_t num_high) {
  std::vector<size_t> starts(num_high + 1);
  for (const SimulationStep& step : steps) ++starts[tiers[step.target]];
  std::exclusive_scan(starts.rbegin(), starts.rend(), starts.rbegin(), size_t{0});
  return starts;
}

Steps sorted_by_tier(const Steps& steps, const std::vector<uint8_t>& tiers,
                     std::vector<size_t> starts) {
  Steps sorted(steps.size());
  for (const SimulationStep& step : steps) sorted[starts[tiers[step.target]]++] = step;
  return sorted;
}

// The mean number of steps for a block, when all blocks are run in order.
double mean_steps(size_t num_steps, std::span<const size_t> tail_starts) {
  double share = 1;
  double mean = 0;
  for (const size_t start : tail_starts) {
    share /= 2;
    mean += share * static_cast<double>(num_steps - start);
  }
  return mean + share * static_cast<double>(num_steps);
}

}  // namespace

ExhaustivePlan::ExhaustivePlan(const Aig& aig, InputOrder order) {
  if (aig.num_inputs > kMaxExhaustiveInputs) {
    throw std::invalid_argument(concat("exhaustive simulation takes at most ", kMaxExhaustiveInputs,
                                       " inputs, not ", aig.num_inputs));
  }
  const Steps steps = needed_steps(aig);
  Program program = assign_slots(aig, steps, std::vector<uint8_t>(aig.num_nodes()));
  slot_words_ = choose_slot_words(aig.num_inputs, program.num_slots);
  const size_t num_low =
      std::min<size_t>(aig.num_inputs, kNumWordInputs + std::countr_zero(slot_words_));
  const size_t num_high = aig.num_inputs - num_low;
  block_words_ = size_t{1} << (std::max<size_t>(num_low, kNumWordInputs) - kNumWordInputs);

  input_at_bit_.resize(aig.num_inputs);
  std::iota(input_at_bit_.begin(), input_at_bit_.end(), 0);
  if (order == InputOrder::kCheapest) input_at_bit_ = cheapest_order(aig, steps, num_high);

  tail_starts_.assign(num_high, 0);
  const std::vector<uint8_t> tiers =
      node_tiers(aig, steps, std::span(input_at_bit_).last(num_high));
  const std::vector<size_t> starts = tier_starts(steps, tiers, num_high);
  const std::span<const size_t> tails = std::span(starts).first(num_high);
  if (mean_steps(steps.size(), tails) < kMaxTieredShare * static_cast<double>(steps.size())) {
    Program tiered = assign_slots(aig, sorted_by_tier(steps, tiers, starts), tiers);
    const size_t max_slots = kMaxTieredBytes / (slot_words_ * sizeof(uint64_t));
    if (tiered.num_slots <= std::max(max_slots, 2 * program.num_slots)) {
      program = std::move(tiered);
      tail_starts_.assign(tails.begin(), tails.end());
    }
  }
  steps_ = std::move(program.steps);
  outputs_ = std::move(program.outputs);
  num_slots_ = program.num_slots;
}

std::vector<bool> ExhaustivePlan::inputs_of(uint64_t pattern) const {
  std::vector<bool> inputs(input_at_bit_.size());
  for (size_t bit = 0; bit < inputs.size(); ++bit) inputs[input_at_bit_[bit]] = pattern >> bit & 1;
  return inputs;
}

double ExhaustivePlan::work() const {
  const double steps = mean_steps(steps_.size(), tail_starts_) + static_cast<double>(num_outputs());
  return steps * static_cast<double>(slot_words_) * static_cast<double>(num_blocks());
}

}  // namespace tcsexam
