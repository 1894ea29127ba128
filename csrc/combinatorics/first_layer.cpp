// The comparators that meet fresh wires leave 00, 01 or 11 on them. So it is enough to run the rest
// of the network on those patterns: 3^8 in place of 2^16 for 16 wires. Five such comparators give
// 243 patterns, which fill one vector of bits; the others, and the remaining wires, are counted
// through.
#include <array>
#include <cmath>

#include "combinatorics/bits.h"
#include "combinatorics/comparators.h"
#include "witness/kernels.h"

namespace tcsexam {
namespace {

constexpr size_t kLanePairs = 5;
constexpr size_t kMaxRounds = 256;

// For each of the five pairs, the lanes in which its lower wire and its upper wire hold 1.
constexpr auto kPatterns = [] {
  std::array<std::array<uint64_t, kBitLaneWords>, 2 * kLanePairs> patterns{};
  for (size_t lane = 0; lane < kBitLaneWords * kWordBits; ++lane) {
    for (size_t pair = 0, digits = lane; pair < kLanePairs; ++pair, digits /= 3) {
      patterns[2 * pair][lane / kWordBits] |= uint64_t{digits % 3 == 2} << lane % kWordBits;
      patterns[2 * pair + 1][lane / kWordBits] |= uint64_t{digits % 3 != 0} << lane % kWordBits;
    }
  }
  return patterns;
}();

// Each word of `rounds` gives the wires that are not in the lanes.
bool sorts_rounds(size_t wires, const Pair* lane_pairs, const std::vector<uint64_t>& rounds,
                  const std::vector<Pair>& rest) {
  BitLanes disorder = {};
  BitLanes values[kWordBits];
  for (const uint64_t round : rounds) {
#pragma GCC unroll 1
    for (size_t wire = 0; wire < wires; ++wire) values[wire] = BitLanes{} - (round >> wire & 1);
    for (size_t pair = 0; pair < kLanePairs; ++pair) {
      values[lane_pairs[pair].first] = Unaligned<BitLanes>::at(&kPatterns[2 * pair]).lanes;
      values[lane_pairs[pair].second] = Unaligned<BitLanes>::at(&kPatterns[2 * pair + 1]).lanes;
    }
    for (const auto [lower, upper] : rest) {
      const BitLanes smaller = values[lower] & values[upper];
      values[upper] |= values[lower];
      values[lower] = smaller;
    }
    for (size_t wire = 1; wire < wires; ++wire) disorder |= values[wire - 1] & ~values[wire];
  }
  return !any_bit(disorder);
}

}  // namespace

std::optional<bool> sorts_after_first_layer(const Network& network, Meter& meter) {
  Pair first_layer[kWordBits / 2];
  size_t num_pairs = 0;
  std::vector<Pair> rest;
  rest.reserve(network.comparators.size());
  uint64_t touched = 0;
  uint64_t unpaired = low_bits(network.wires);
  for (const Pair comparator : network.comparators) {
    const uint64_t wires = uint64_t{1} << comparator.first | uint64_t{1} << comparator.second;
    if ((touched & wires) == 0) {
      first_layer[num_pairs++] = comparator;
      unpaired ^= wires;
    } else {
      rest.push_back(comparator);
    }
    touched |= wires;
  }
  double num_rounds = std::ldexp(1, std::popcount(unpaired));
  for (size_t pair = kLanePairs; pair < num_pairs; ++pair) num_rounds *= 3;
  if (num_pairs < kLanePairs || num_rounds > kMaxRounds) return std::nullopt;

  std::vector<uint64_t> rounds;
  rounds.reserve(kMaxRounds / 2);
  rounds.push_back(0);
  const auto also_with = [&](uint64_t ones, size_t count) {
    for (size_t index = 0; index < count; ++index) rounds.push_back(rounds[index] | ones);
  };
  for_each_bit(&unpaired, 1, [&](size_t wire) { also_with(uint64_t{1} << wire, rounds.size()); });
  for (size_t pair = kLanePairs; pair < num_pairs; ++pair) {
    const size_t count = rounds.size();
    const uint64_t upper = uint64_t{1} << first_layer[pair].second;
    also_with(upper, count);
    also_with(upper | uint64_t{1} << first_layer[pair].first, count);
  }
  meter.spend(rounds.size() * rest.size());
  return with_best_kernel(
      meter, [&](auto) { return sorts_rounds(network.wires, first_layer, rounds, rest); });
}

}  // namespace tcsexam
