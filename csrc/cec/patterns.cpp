#include "cec/patterns.h"

#include <algorithm>

namespace tcsexam::cec {
namespace {

constexpr uint32_t kNumRarities = 5;
constexpr uint32_t kFillsPerFreshOne = 3;

void fill_uniform(std::span<Block> inputs, uint32_t word, Random& random) {
  for (Block& input : inputs) input.words[word] = random.word();
}

void fill_biased(std::span<Block> inputs, uint32_t word, uint32_t rarity, Random& random) {
  const uint64_t dense = random.word();
  for (Block& input : inputs) input.words[word] = dense ^ random.sparse_word(rarity);
}

// Each column walks along the inputs, and now and then switches between zeros, ones and noise.
void fill_runs(std::span<Block> inputs, uint32_t word, uint32_t rarity, uint32_t noise_rarity,
               Random& random) {
  uint64_t level = random.word();
  uint64_t noisy = random.sparse_word(noise_rarity);
  for (Block& input : inputs) {
    const uint64_t switching = random.sparse_word(rarity);
    level ^= switching & random.word();
    noisy ^= switching & (noisy ^ random.sparse_word(noise_rarity));
    input.words[word] = level ^ (noisy & random.word());
  }
}

// Places patterns in columns, sharing a column among those that do not contradict each other.
class Packer {
 public:
  explicit Packer(std::span<Block> inputs)
      : inputs_(inputs), fixed_(inputs.size(), Block::filled(false)) {}

  uint32_t free_column(const Pattern& pattern) const {
    Block free = Block::filled(true);
    for (const Literal literal : pattern) {
      const uint32_t input = node_of(literal) - 1;
      free = free & (~fixed_[input] | inputs_[input].negated_if(is_negated(literal)));
    }
    return free.first();
  }

  void put(const Pattern& pattern, uint32_t column) {
    for (const Literal literal : pattern) {
      inputs_[node_of(literal) - 1].set(column, !is_negated(literal));
      fixed_[node_of(literal) - 1].set(column, true);
    }
  }

 private:
  std::span<Block> inputs_;
  std::vector<Block> fixed_;
};

void fill_with_neighbours(std::span<Block> inputs, std::span<const Pattern> patterns,
                          Random& random) {
  const auto count = static_cast<uint32_t>(patterns.size());
  for (uint32_t index = 0; index < count; ++index) {
    const Pattern& pattern = patterns[index];
    Block columns = Block::filled(false);
    for (uint32_t column = index; column < Block::kColumns; column += count) {
      columns.set(column, true);
    }
    for (const Literal literal : pattern) {
      Block& input = inputs[node_of(literal) - 1];
      input = is_negated(literal) ? input & ~columns : input | columns;
    }
    if (pattern.empty()) continue;
    for (uint32_t column = index + count; column < Block::kColumns; column += count) {
      const Literal flipped = pattern[random.below(pattern.size())];
      inputs[node_of(flipped) - 1].set(column, is_negated(flipped));
    }
  }
}

}  // namespace

uint64_t Random::sparse_word(uint32_t rarity) {
  uint64_t bits = word();
  while (--rarity > 0) bits &= word();
  return bits;
}

void fill_random(std::span<Block> inputs, uint64_t seed) {
  Random random(seed);
  const auto rarity = static_cast<uint32_t>(2 + seed % kNumRarities);
  fill_uniform(inputs, 0, random);
  fill_biased(inputs, 1, rarity, random);
  fill_runs(inputs, 2, rarity, 1, random);
  fill_runs(inputs, 3, rarity, 3, random);
}

size_t fill_patterns(std::span<Block> inputs, std::span<const Pattern> patterns, uint64_t seed) {
  fill_random(inputs, seed);
  if (patterns.size() <= Block::kColumns) {
    Random random(~seed);
    fill_with_neighbours(inputs, patterns, random);
    return patterns.size();
  }
  Packer packer(inputs);
  size_t count = 0;
  for (; count < patterns.size(); ++count) {
    const size_t column = count < Block::kColumns ? count : packer.free_column(patterns[count]);
    if (column == Block::kColumns) break;
    packer.put(patterns[count], static_cast<uint32_t>(column));
  }
  return count;
}

void PatternPool::add(std::span<const Block> inputs, Block columns) {
  constexpr uint32_t kMaxAtOnce = 16;
  inputs_.resize(inputs.size());
  for (uint32_t count = 0; count < kMaxAtOnce && columns.any(); ++count) {
    const uint32_t column = columns.first();
    columns.set(column, false);
    // Until the pool is full, a pattern also stands in the places not yet taken.
    Block places = Block::filled(false);
    const uint64_t step = std::bit_ceil(num_added_ + 1);
    for (uint64_t place = num_added_ % Block::kColumns; place < Block::kColumns; place += step) {
      places.set(static_cast<uint32_t>(place), true);
    }
    ++num_added_;
    for (size_t input = 0; input < inputs.size(); ++input) {
      inputs_[input] =
          inputs[input].at(column) ? inputs_[input] | places : inputs_[input] & ~places;
    }
  }
}

void PatternPool::fill(std::span<Block> inputs, uint64_t seed) const {
  Random random(seed);
  if (num_added_ == 0 || random.below(kFillsPerFreshOne) == 0) {
    return fill_random(inputs, random.word());
  }
  // From about one flip in a pattern to about sixteen, but never over a quarter of the inputs.
  const int lone_rarity = std::bit_width(inputs.size());
  const uint32_t rarity = std::max<int>(lone_rarity - 1 - random.below(4), 2);
  for (size_t input = 0; input < inputs.size(); ++input) {
    inputs[input] = inputs_[input];
    for (uint64_t& word : inputs[input].words) word ^= random.sparse_word(rarity);
  }
}

}  // namespace tcsexam::cec
