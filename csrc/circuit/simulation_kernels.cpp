// One loop serves every instruction set: it is written over the compiler's vector types and inlined
// into a function of each target. Negation is an XOR with a mask, because a branch on it would be
// mispredicted and the loop is bound by its loads anyway.
#include "circuit/simulation_kernels.h"

#include <stdexcept>

#include "base/cpu.h"
#include "circuit/aig.h"

namespace tcsexam {
namespace {

struct Bits128 {
  using Vector [[gnu::vector_size(16), gnu::may_alias]] = uint64_t;
};

template <typename Bits, size_t kSlotWords>
[[gnu::always_inline]] inline void run_steps(std::span<const SimulationStep> steps,
                                             uint64_t* slots) {
  using Vector = typename Bits::Vector;
  constexpr size_t kVectors = kSlotWords * sizeof(uint64_t) / sizeof(Vector);
  Vector* const base = reinterpret_cast<Vector*>(slots);

  for (const SimulationStep& step : steps) {
    Vector* target = base + step.target * kVectors;
    const Vector* first = base + node_of(step.first) * kVectors;
    const Vector* second = base + node_of(step.second) * kVectors;
    const Vector first_flip = Vector{} - uint64_t{is_negated(step.first)};
    const Vector second_flip = Vector{} - uint64_t{is_negated(step.second)};
    if (step.kind == StepKind::kAnd) {
#pragma GCC unroll 16
      for (size_t index = 0; index < kVectors; ++index) {
        target[index] = (first[index] ^ first_flip) & (second[index] ^ second_flip);
      }
    } else if (step.kind == StepKind::kXor) {
      const Vector flip = first_flip ^ second_flip;
#pragma GCC unroll 16
      for (size_t index = 0; index < kVectors; ++index) {
        target[index] = first[index] ^ second[index] ^ flip;
      }
    } else {
      const Vector* third = base + node_of(step.third) * kVectors;
      const Vector third_flip = Vector{} - uint64_t{is_negated(step.third)};
#pragma GCC unroll 16
      for (size_t index = 0; index < kVectors; ++index) {
        const Vector select = first[index] ^ first_flip;
        target[index] =
            (select & (second[index] ^ second_flip)) | (~select & (third[index] ^ third_flip));
      }
    }
  }
}

template <size_t kSlotWords>
void run_portable(std::span<const SimulationStep> steps, uint64_t* slots) {
  run_steps<Bits128, kSlotWords>(steps, slots);
}

#if TCSEXAM_HAS_AVX2
struct Bits256 {
  using Vector [[gnu::vector_size(32), gnu::may_alias]] = uint64_t;
};

template <size_t kSlotWords>
TCSEXAM_AVX2 void run_avx2(std::span<const SimulationStep> steps, uint64_t* slots) {
  run_steps<Bits256, kSlotWords>(steps, slots);
}
#endif

template <size_t kSlotWords>
SimulationKernel best_kernel() {
#if TCSEXAM_HAS_AVX2
  if (use_avx2()) return run_avx2<kSlotWords>;
#endif
  return run_portable<kSlotWords>;
}

}  // namespace

SimulationKernel simulation_kernel(size_t slot_words) {
  switch (slot_words) {
    case 8:
      return best_kernel<8>();
    case 16:
      return best_kernel<16>();
    case 32:
      return best_kernel<32>();
    case 64:
      return best_kernel<64>();
    default:
      throw std::invalid_argument("no simulation kernel for slots of this size");
  }
}

}  // namespace tcsexam
