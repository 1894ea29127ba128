// One source for a kernel's AVX2 and portable forms.
#pragma once

#include "base/cpu.h"
#include "witness/meter.h"

namespace tcsexam {

struct PortableTag {};
struct Avx2Tag {};

template <typename Body>
[[gnu::flatten]] auto run_portable(Body& body) {
  return body(PortableTag{});
}

#if TCSEXAM_HAS_AVX2
template <typename Body>
[[gnu::flatten]] TCSEXAM_AVX2 auto run_avx2(Body& body) {
  return body(Avx2Tag{});
}
#endif

// Compiles `body(tag)`, with all that it calls, once for each instruction set, and runs the better
// copy. The tag selects among helpers that are written with intrinsics.
template <typename Body>
auto with_best_kernel([[maybe_unused]] const Meter& meter, Body body) {
#if TCSEXAM_HAS_AVX2
  if (meter.avx2()) return run_avx2(body);
#endif
  return run_portable(body);
}

// A vector at any address. With memcpy, GCC would move it in halves through the stack.
template <typename Vector>
struct [[gnu::packed, gnu::may_alias]] Unaligned {
  Vector lanes;

  static Unaligned& at(void* place) { return *static_cast<Unaligned*>(place); }
  static const Unaligned& at(const void* place) { return *static_cast<const Unaligned*>(place); }
};

// 256 bits.
constexpr size_t kBitLaneWords = 4;
using BitLanes = uint64_t __attribute__((vector_size(kBitLaneWords * sizeof(uint64_t))));

// For arrays, none of whose vectors then lies across two cache lines.
struct alignas(sizeof(BitLanes)) AlignedBitLanes {
  BitLanes lanes;
};

inline bool any_bit(const BitLanes& bits) {
  return (bits[0] | bits[1] | bits[2] | bits[3]) != 0;
}

}  // namespace tcsexam
