// The inner loop of exhaustive simulation: bitwise steps over slots of equal size.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace tcsexam {

// Twice a slot, plus one if its bits are to be read negated.
using SlotLiteral = uint32_t;

enum class StepKind : uint8_t {
  kAnd,     // first & second
  kXor,     // first ^ second
  kChoice,  // first ? second : third
};

// The target may be the slot of an operand.
struct SimulationStep {
  uint32_t target;
  SlotLiteral first;
  SlotLiteral second;
  SlotLiteral third;
  StepKind kind;
};

// Slots are aligned to this.
constexpr size_t kCacheLineBytes = 64;

using SimulationKernel = void (*)(std::span<const SimulationStep> steps, uint64_t* slots);

// The best kernel that this processor runs, for slots of 8, 16, 32 or 64 words.
SimulationKernel simulation_kernel(size_t slot_words);

}  // namespace tcsexam
