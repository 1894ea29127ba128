#include "sat/cubes.h"

namespace tcsexam::sat {
namespace {

// Appends cubes that cover `lower` and stay within `upper`, and returns their sum.
WordTable add_cubes(WordTable lower, WordTable upper, uint32_t variable, Cube prefix,
                    std::vector<Cube>& cubes) {
  if (lower == 0) return 0;
  if (upper == kAllOnes) {
    cubes.push_back(prefix);
    return kAllOnes;
  }
  const auto [lower0, lower1] = Cofactors(lower, variable);
  const auto [upper0, upper1] = Cofactors(upper, variable);
  Cube prefix0 = prefix;
  Cube prefix1 = prefix;
  prefix0.negative |= 1u << variable;
  prefix1.positive |= 1u << variable;
  const WordTable sum0 = add_cubes(lower0 & ~upper1, upper0, variable + 1, prefix0, cubes);
  const WordTable sum1 = add_cubes(lower1 & ~upper0, upper1, variable + 1, prefix1, cubes);
  const WordTable rest = (lower0 & ~sum0) | (lower1 & ~sum1);
  const WordTable both = add_cubes(rest, upper0 & upper1, variable + 1, prefix, cubes);
  return (sum0 & ~kWordInputs[variable]) | (sum1 & kWordInputs[variable]) | both;
}

}  // namespace

std::vector<Cube> cover_of(WordTable function) {
  std::vector<Cube> cubes;
  add_cubes(function, function, 0, {}, cubes);
  return cubes;
}

}  // namespace tcsexam::sat
