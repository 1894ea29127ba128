// The run-time choice between vector kernels and portable ones.
#pragma once

#if defined(__x86_64__)
#define TCSEXAM_HAS_AVX2 1
// Marks a function that may be called only where use_avx2() holds.
#define TCSEXAM_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#else
#define TCSEXAM_HAS_AVX2 0
#endif

namespace tcsexam {

// False if the processor lacks AVX2 or the environment has TCSEXAM_KERNEL=portable. The variable is
// read at each call, so ask once for a job and not in a loop.
bool use_avx2();

}  // namespace tcsexam
