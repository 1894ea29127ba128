// Four doubles at a time.
#pragma once

#include "witness/kernels.h"

#if TCSEXAM_HAS_AVX2
#include <immintrin.h>
#endif

namespace tcsexam {

constexpr size_t kDoubleLanes = 4;
using Doubles = double __attribute__((vector_size(kDoubleLanes * sizeof(double))));

// A bit for each lane that is below the limit.
inline unsigned lanes_below(const Doubles& values, double limit, PortableTag) {
  unsigned mask = 0;
  for (size_t lane = 0; lane < kDoubleLanes; ++lane) mask |= unsigned{values[lane] < limit} << lane;
  return mask;
}

#if TCSEXAM_HAS_AVX2
TCSEXAM_AVX2 inline unsigned lanes_below(const Doubles& values, double limit, Avx2Tag) {
  return _mm256_movemask_pd(_mm256_cmp_pd(values, _mm256_set1_pd(limit), _CMP_LT_OQ));
}
#endif

}  // namespace tcsexam
