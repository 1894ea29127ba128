#include "base/cpu.h"

#include <cstdlib>
#include <string_view>

namespace tcsexam {

bool use_avx2() {
#if TCSEXAM_HAS_AVX2
  const char* kernel = std::getenv("TCSEXAM_KERNEL");
  if (kernel != nullptr && std::string_view(kernel) == "portable") return false;
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
         __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
#else
  return false;
#endif
}

}  // namespace tcsexam
