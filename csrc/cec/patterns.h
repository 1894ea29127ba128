// Input patterns for simulation: seeded random ones, and counterexamples with their neighbours.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cec/block.h"
#include "circuit/aig.h"

namespace tcsexam::cec {

// The literals of some inputs. The others may take any value.
using Pattern = std::vector<Literal>;

class Random {
 public:
  explicit Random(uint64_t seed) : state_(Block::mix(seed + 1, kScramble)) {}

  uint64_t word() {
    state_ += kStep;
    return Block::mix(state_, state_ ^ kScramble);
  }
  uint32_t below(size_t bound) { return static_cast<uint32_t>((word() >> 32) * bound >> 32); }
  // Each bit is set with probability 2 to the power of minus `rarity`.
  uint64_t sparse_word(uint32_t rarity);

 private:
  static constexpr uint64_t kStep = 0xA0761D6478BD642F;
  static constexpr uint64_t kScramble = 0xE7037ED1A0B428DB;

  uint64_t state_;
};

// Fills one block for each input. Uniform bits alone leave long carries and wide comparisons
// constant, so other columns are sparse, dense, or made of long runs over neighbouring inputs.
void fill_random(std::span<Block> inputs, uint64_t seed);

// Packs a prefix of `patterns` into the blocks, and returns its length, at least one. Spare columns
// get copies with an input flipped, which tend to tell apart the neighbours of a refuted pair.
size_t fill_patterns(std::span<Block> inputs, std::span<const Pattern> patterns, uint64_t seed);

// Keeps patterns that told nodes apart. Rare values come in families, so variations of such a
// pattern are far more likely to do so again than random ones.
class PatternPool {
 public:
  void add(std::span<const Block> inputs, Block columns);
  void fill(std::span<Block> inputs, uint64_t seed) const;

 private:
  std::vector<Block> inputs_;
  uint64_t num_added_ = 0;
};

}  // namespace tcsexam::cec
