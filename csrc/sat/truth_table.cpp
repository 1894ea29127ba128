#include "sat/truth_table.h"

namespace tcsexam::sat {
namespace {

TruthTable cofactor(TruthTable table, uint32_t variable, bool value) {
  const uint32_t shift = 1u << variable;
  const TruthTable half = table & negated_if(!value, kVariableTables[variable]);
  return half | (value ? half >> shift : half << shift);
}

// Appends cubes that cover `lower` and stay within `upper`, and returns their sum.
TruthTable add_cubes(TruthTable lower, TruthTable upper, uint32_t variable, Cube prefix,
                     std::vector<Cube>& cubes) {
  if (lower == 0) return 0;
  if (upper == kAllOnes) {
    cubes.push_back(prefix);
    return kAllOnes;
  }
  const TruthTable lower0 = cofactor(lower, variable, false);
  const TruthTable lower1 = cofactor(lower, variable, true);
  const TruthTable upper0 = cofactor(upper, variable, false);
  const TruthTable upper1 = cofactor(upper, variable, true);
  Cube prefix0 = prefix;
  Cube prefix1 = prefix;
  prefix0.negative |= 1u << variable;
  prefix1.positive |= 1u << variable;
  const TruthTable sum0 = add_cubes(lower0 & ~upper1, upper0, variable + 1, prefix0, cubes);
  const TruthTable sum1 = add_cubes(lower1 & ~upper0, upper1, variable + 1, prefix1, cubes);
  const TruthTable rest = (lower0 & ~sum0) | (lower1 & ~sum1);
  const TruthTable both = add_cubes(rest, upper0 & upper1, variable + 1, prefix, cubes);
  return (sum0 & ~kVariableTables[variable]) | (sum1 & kVariableTables[variable]) | both;
}

}  // namespace

std::vector<Cube> cover_of(TruthTable function) {
  std::vector<Cube> cubes;
  add_cubes(function, function, 0, {}, cubes);
  return cubes;
}

}  // namespace tcsexam::sat
